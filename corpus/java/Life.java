import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/**
 * Lives a random life, and records how many objects of each of its classes it made and still holds.
 * The arguments are the seed and the ending: idle, census (idle, and counted by JVMTI too), busy
 * (a second life goes on) or exit (for training a class archive). See corpus/make-life.
 */
public final class Life {
    private static final int SHELVES = 24;
    private static final int MAX_SHELF = 20_000;
    private static final int MIN_STEPS = 10;
    private static final int MAX_STEPS = 80;
    private static final int MAX_GUESTS_PER_STEP = 60;
    private static final int MAX_HOLDERS = 8;
    private static final int SAMPLES_PER_SHELF = 12;
    private static final int FIRST_WITH_VIRTUAL_THREADS = 21;

    /** The numbers of the first life's classes stay below this, and those of the second above. */
    private static final int SECOND_LIFE = 50_000;

    /** Epsilon never frees, so it gets little garbage. */
    private static final int GARBAGE_BYTES = Integer.getInteger("garbage", 40 << 20);

    /** Keeps the compilers from removing allocations and loops. */
    static volatile Object sink;

    private static Life first;

    /** What is known of one class. It does not refer to the class, which must be free to go. */
    private static final class Tally {
        int made;
        int held;
        long size;
    }

    private final Random random;
    private final boolean isSecond;
    private final Map<String, Tally> tallies = new HashMap<>();
    private final LifeClasses.Cell[] residents;
    private final LifeClasses.Cell[][] shelves = new LifeClasses.Cell[SHELVES][0];
    private final Object[] largeArrays = new Object[4];
    private final List<WeakReference<Object>> watched = new ArrayList<>();
    private final List<Thread> holders = new ArrayList<>();
    private int classesDefined;

    private Life(long seed, boolean isSecond, LifeClasses.Cell... residents) {
        // Nearby seeds start with nearly the same numbers.
        this.random = new Random(new Random(seed).nextLong());
        this.isSecond = isSecond;
        this.residents = residents;
        for (LifeClasses.Cell resident : residents) {
            count(resident).held++;
        }
    }

    public static void main(String[] args) throws Exception {
        long seed = Long.parseLong(args[0]);
        String ending = args[1];
        first = new Life(seed, false, new LifeClasses.Plain(), new LifeClasses.Loaded());
        first.live(ending.equals("exit") ? MIN_STEPS : MIN_STEPS + first.random.nextInt(MAX_STEPS - MIN_STEPS));
        if (ending.equals("exit")) {
            return;
        }
        first.recordTallies();
        if (ending.equals("busy")) {
            Life second = new Life(~seed, true, new LifeClasses.Uncounted());
            second.live(MIN_STEPS);
            new Thread(Stacks.unchecked(() -> second.live(Integer.MAX_VALUE))).start();
            Vm.dumpWhileBusy();
        }
        Vm.dumpWithSamples(first.samples(), ending.equals("census") ? Vm.CENSUS : 0);
    }

    private void live(int steps) throws Exception {
        // Some lives have no full collection, which would undo what the others leave behind.
        boolean compacts = random.nextInt(3) == 0;
        for (int i = 0; i < steps; i++) {
            switch (random.nextInt(14)) {
                case 0: case 1: fillShelf(0); break;
                case 2: case 3: fillShelf(1 + random.nextInt(MAX_GUESTS_PER_STEP)); break;
                case 4: thinOut(); break;
                case 5: case 6: dropGuests(); break;
                case 7: fillEden(); break;
                case 8: case 9: collect(compacts && random.nextBoolean()); break;
                case 10: allocateLargeArray(); break;
                case 11: runHotLoop(); break;
                case 12: redefine(); break;
                default: runThread(); break;
            }
        }
    }

    private Tally count(LifeClasses.Cell cell) {
        Tally tally = tallyOf(cell);
        tally.made++;
        return tally;
    }

    private Tally tallyOf(LifeClasses.Cell cell) {
        Tally tally = tallies.get(cell.getClass().getName());
        if (tally == null) {
            tallies.put(cell.getClass().getName(), tally = new Tally());
            tally.size = Vm.sizeOf(cell);
        }
        return tally;
    }

    private LifeClasses.Cell make(LifeClasses.Cell model) {
        LifeClasses.Cell cell = model.another();
        count(cell);
        return cell;
    }

    private LifeClasses.Cell[] anyShelf() {
        return shelves[random.nextInt(SHELVES)];
    }

    /** Guests are instances of new classes. They lie among residents, which keep their region in use. */
    private void fillShelf(int guests) throws Exception {
        LifeClasses.Cell[] shelf = new LifeClasses.Cell[guests + 1 + random.nextInt(MAX_SHELF)];
        int stride = shelf.length / (guests + 1), way = random.nextInt(5);
        for (int i = 0; i < shelf.length; i++) {
            if (i % stride == 0 && guests-- > 0) {
                shelf[i] = newGuest(way);
                shelf[i].next = random.nextBoolean() ? make(shelf[i]) : null;
            } else {
                shelf[i] = make(residents[random.nextInt(residents.length)]);
                shelf[i].next = i % 5 == 0 ? make(residents[0]) : null;
            }
        }
        shelves[random.nextInt(SHELVES)] = shelf;
    }

    private LifeClasses.Cell newGuest(int way) throws Exception {
        int number = isSecond ? SECOND_LIFE + classesDefined++ % SECOND_LIFE : ++classesDefined;
        byte[] classFile = LifeClasses.classFile(number);
        Class<?> type = way == 0 && !isSecond ? LifeClasses.defineInApplicationLoader(classFile)
                : way <= 2 ? LifeClasses.defineHidden(classFile) : LifeClasses.defineInNewLoader(classFile);
        LifeClasses.Cell guest = (LifeClasses.Cell) Vm.UNSAFE.allocateInstance(type);
        count(guest);
        return guest;
    }

    private boolean isGuest(LifeClasses.Cell cell) {
        for (LifeClasses.Cell resident : residents) {
            if (cell == null || cell.getClass() == resident.getClass()) {
                return false;
            }
        }
        return true;
    }

    /** Also changes the headers of some objects that stay, by a hash or a monitor. */
    private void thinOut() throws InterruptedException {
        LifeClasses.Cell[] shelf = anyShelf();
        int stride = 1 + random.nextInt(30);
        for (int i = 0; i + 1 < shelf.length; i += stride) {
            if (i % 1000 == 0 && shelf[i + 1] != null) {
                watched.add(new WeakReference<>(shelf[i]));
                System.identityHashCode(shelf[i + 1]);
                synchronized (shelf[i + 1]) {
                    shelf[i + 1].wait(1);
                }
            }
            shelf[i] = null;
        }
    }

    private void dropGuests() {
        for (LifeClasses.Cell[] shelf : shelves) {
            boolean chosen = random.nextInt(3) > 0;
            for (int i = 0; chosen && i < shelf.length; i++) {
                if (isGuest(shelf[i])) {
                    shelf[i] = null;
                }
            }
        }
    }

    private void fillEden() {
        int pauses = Vm.pauses() + 1 + random.nextInt(3);
        for (int bytes = 0; bytes < GARBAGE_BYTES && Vm.pauses() < pauses; bytes += 4096) {
            sink = new long[510];
        }
        sink = null;
    }

    private void collect(boolean full) {
        if (full) {
            Vm.collect();
        } else {
            System.gc();
        }
    }

    private void allocateLargeArray() {
        int length = 60_000 + random.nextInt(500_000);
        largeArrays[random.nextInt(largeArrays.length)] =
                random.nextBoolean() ? new int[length] : new Object[length / 2];
    }

    /** Each new class that this loop meets makes the VM throw its compiled code away. */
    private void runHotLoop() {
        long sum = 0;
        for (int round = 0; round < 3; round++) {
            for (LifeClasses.Cell cell : anyShelf()) {
                sum += cell == null ? 0 : cell.weight();
            }
        }
        sink = sum;
    }

    private void redefine() throws Exception {
        Class<?> type = residents[random.nextInt(residents.length)].getClass();
        Vm.redefine(type, Keepers.bytesOf(type.getName()));
    }

    /** The thread either ends and leaves its TLAB, or stays and holds an object in its frame alone. */
    private void runThread() throws Exception {
        boolean stays = !isSecond && holders.size() < MAX_HOLDERS && random.nextBoolean();
        CountDownLatch done = new CountDownLatch(1);
        Runnable task = () -> {
            LifeClasses.Cell held = make(residents[0]);
            tallyOf(held).held += stays ? 1 : 0;
            done.countDown();
            while (stays) {
                LockSupport.park();
                held.next = null;
            }
        };
        Thread thread;
        if (Stacks.feature() >= FIRST_WITH_VIRTUAL_THREADS && random.nextBoolean()) {
            thread = (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
        } else {
            thread = new Thread(task);
            thread.setDaemon(true);
            thread.start();
        }
        done.await();
        if (stays) {
            holders.add(thread);
        } else {
            thread.join();
        }
    }

    private void recordTallies() {
        for (LifeClasses.Cell[] shelf : shelves) {
            for (LifeClasses.Cell head : shelf) {
                for (LifeClasses.Cell cell = head; cell != null; cell = cell.next) {
                    tallyOf(cell).held++;
                }
            }
        }
        tallies.forEach((name, tally) -> Json.record("tally").put("class", name).put("made", tally.made)
                .put("held", tally.held).put("size", tally.size).write());
    }

    private Object[] samples() {
        List<Object> samples = new ArrayList<>(holders);
        Collections.addAll(samples, largeArrays);
        for (LifeClasses.Cell[] shelf : shelves) {
            samples.add(shelf);
            for (int i = 0; i < SAMPLES_PER_SHELF && shelf.length > 0; i++) {
                // A shelf with guests starts with one.
                LifeClasses.Cell cell = shelf[i == 0 ? 0 : random.nextInt(shelf.length)];
                Collections.addAll(samples, cell, cell == null ? null : cell.getClass());
            }
        }
        samples.removeAll(Collections.singleton(null));
        return samples.toArray();
    }
}
