import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps a known number of Markers while its threads and the collector work. The argument is the
 * mode: alloc, gcloop, ygc, unload or virtual. See check_busy in tests/cli/corpus.bash.
 */
public final class Busy {
    private static final int MARKERS = 12_345;
    private static final int ALLOCATORS = 4;
    private static final int SPACER_ROUNDS = 1000;
    private static final int LOADERS = 400;
    private static final int RESIDENTS_PER_LOADER = 1000;
    private static final int PARKED_PER_BATCH = 100;

    /** Markers at the even indices; gcloop puts spacers between them. */
    private static final Object[] markers = new Object[2 * MARKERS];
    private static final List<Object> kept = new ArrayList<>();

    /** Keeps the compilers from removing allocations. */
    static volatile Object garbage;

    static final class Marker {
        final long id;
        Marker previous;

        Marker(long id, Marker previous) {
            this.id = id;
            this.previous = previous;
        }
    }

    static final class Resident {
        long value;
    }

    /** Unloaded, with its instances left dead among the Residents. */
    public static final class Plugin {
        long value;
    }

    /** Loaded into the metaspace that the Plugins left, so that their remains seem to be Lates. */
    public static final class Late {
        long value;
    }

    private static final class Loader extends ClassLoader {
        Object instantiate(byte[] classFile) throws ReflectiveOperationException {
            return defineClass(null, classFile, 0, classFile.length).getConstructor().newInstance();
        }
    }

    public static void main(String[] args) throws Exception {
        String mode = args[0];
        for (int i = 0; i < MARKERS; i++) {
            // Short chains, so that the array is what leads the collector to most of them.
            markers[2 * i] = new Marker(i, i % 4 == 0 ? null : (Marker) markers[2 * i - 2]);
            markers[2 * i + 1] = mode.equals("gcloop") ? new byte[64] : null;
        }
        recordKnown(markers[0], MARKERS);

        switch (mode) {
            case "alloc":
                for (int i = 0; i < ALLOCATORS; i++) {
                    new Thread(Busy::allocateAllSizes).start();
                }
                break;
            case "gcloop":
                new Thread(Busy::collectForever).start();
                break;
            case "ygc":
                new Thread(Busy::fillEdenForever).start();
                break;
            case "unload":
                unloadAndReload();
                Vm.awaitQuiet(0);
                break;
            case "virtual":
                parkVirtualThreads();
                break;
            default:
                throw new IllegalArgumentException("unknown mode " + mode);
        }
        Vm.dumpWhileBusy();
    }

    private static void recordKnown(Object sample, int instances) {
        Json.record("known").put("class", sample.getClass().getTypeName())
                .put("instances", instances).put("size", Vm.sizeOf(sample)).write();
    }

    private static void allocateAllSizes() {
        for (int i = 0; ; i++) {
            garbage = new Object();
            garbage = new byte[i & 127];
            garbage = new Object[i & 15];
            if (i % 4096 == 0) {
                // Up to 1 MB: outside the TLAB, and sometimes humongous.
                garbage = new long[1024 << (i >>> 12) % 8];
            }
        }
    }

    /** Frees a few spacers for each collection, so that nearly every Marker slides. */
    private static void collectForever() {
        for (int round = 0; ; round++) {
            for (int i = round % SPACER_ROUNDS; i < MARKERS; i += SPACER_ROUNDS) {
                markers[2 * i + 1] = new byte[64];
            }
            System.gc();
        }
    }

    private static void fillEdenForever() {
        while (true) {
            garbage = new long[500];
        }
    }

    private static void unloadAndReload() throws IOException, ReflectiveOperationException {
        final int stride = RESIDENTS_PER_LOADER + 1;
        Object[] population = new Object[LOADERS * stride];
        byte[] plugin = classFile("Busy$Plugin");
        for (int i = 0; i < population.length; i++) {
            population[i] = i % stride == 0 ? new Loader().instantiate(plugin) : new Resident();
        }
        kept.add(population);
        System.gc(); // the Plugins must be old when they die
        for (int i = 0; i < population.length; i += stride) {
            population[i] = null;
        }
        System.gc();
        System.gc();

        byte[] late = classFile("Busy$Late");
        for (int i = 0; i < LOADERS; i++) {
            kept.add(new Loader().instantiate(late));
        }
        recordKnown(population[1], LOADERS * RESIDENTS_PER_LOADER);
        recordKnown(kept.get(LOADERS), LOADERS);
    }

    private static byte[] classFile(String name) throws IOException {
        String folder = System.getProperty("java.class.path").split(":")[0];
        return Files.readAllBytes(Paths.get(folder, name + ".class"));
    }

    /** A collection changes the form of a stack chunk, so one batch is parked on each side of it. */
    private static void parkVirtualThreads() throws Exception {
        parkBatch();
        System.gc();
        parkBatch();
        recordKnown(kept.get(0), 2 * PARKED_PER_BATCH);
        new Thread(Busy::fillEdenForever).start();
    }

    private static void parkBatch() throws Exception {
        for (int i = 0; i < PARKED_PER_BATCH; i++) {
            int depth = i;
            Runnable task = () -> parkBelow(depth, (Marker) markers[2 * depth]);
            kept.add(Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task));
        }
        for (Object thread : kept) {
            while (((Thread) thread).getState() != Thread.State.WAITING) {
                Thread.sleep(1);
            }
        }
    }

    private static long parkBelow(int depth, Marker held) {
        while (depth == 0) {
            LockSupport.park();
        }
        return parkBelow(depth - 1, held) + held.id;
    }
}
