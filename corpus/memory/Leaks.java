import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;

/**
 * Leaks in each of the ways that its arguments name, and prints for each the class, the number and
 * the holder of what it leaked. Each leak takes about as many bytes as the property `each` says.
 * With `oom` as the first argument, the last leak goes on until the heap is full; with `caught`, the
 * program then survives the error.
 */
public final class Leaks {
    private static final int PAYLOAD = 1000;
    private static int count = Integer.getInteger("each", 4 << 20) / PAYLOAD;

    static class Payload {
        final byte[] bytes = new byte[PAYLOAD];
    }

    static final class Listener extends Payload {}

    static final class Message extends Payload {}

    static final class Request extends Payload {}

    static final class Row extends Payload {}

    static final class Shared extends Payload {}

    static final class Scattered extends Payload {}

    static final class Element extends Payload {}

    static final class Task extends Payload implements Runnable {
        @Override
        public void run() {}
    }

    /** Has no payload, so that the nodes around it take more than it does. */
    static final class Tick {
        long time;
    }

    static final class Link {
        Link next;
    }

    /** A list whose nodes are of two classes in turn. */
    static final class Cell {
        Joint joint;
    }

    static final class Joint {
        Cell cell;
    }

    static final class Pair {
        Pair previous, next;
    }

    /** No node of this list dominates another. */
    static final class Ends {
        Pair first, last;

        void add(Pair pair) {
            pair.previous = last;
            if (last == null) {
                first = pair;
            } else {
                last.next = pair;
            }
            last = pair;
        }
    }

    static final class Bus {
        final List<Listener> listeners = new CopyOnWriteArrayList<>();
    }

    static final class Pump {
        final BlockingQueue<Message> backlog = new LinkedBlockingQueue<>();
    }

    static final class Tenant {
        final List<Row> rows = new ArrayList<>();
    }

    static final class Audit {
        static final Set<Shared> SEEN = new HashSet<>();
    }

    static final class Recent extends LinkedHashMap<String, Element> {}

    /** Defined again by each leaked loader. */
    public static final class Plugin {}

    /** Refers to its class twice: weakly by a field, and strongly as every object does. */
    public static final class Twice extends java.lang.ref.WeakReference<Class<?>> {
        public Twice() {
            super(Twice.class);
        }
    }

    static Object twice;
    static Object forVariable;
    static Error error;
    static final Bus BUS = new Bus();
    static final Ends ENDS = new Ends();
    static final Pump PUMP = new Pump();
    static final ThreadLocal<List<Request>> HISTORY = ThreadLocal.withInitial(ArrayList::new);
    static final ThreadLocal<byte[]> INPUT = new ThreadLocal<>(), OUTPUT = new ThreadLocal<>();
    static final Map<Integer, Shared> BY_ID = new HashMap<>();
    static final Map<Integer, Tenant> TENANTS = new HashMap<>();
    static final List<Object> PLUGINS = new ArrayList<>();
    static final List<ByteBuffer> BUFFERS = new ArrayList<>();
    static Object collection;
    static Link chain;
    static Cell cells;
    static byte[] image;
    static Scattered[] a, b, c, d, e, f, g, h, i, j, k, l;
    static ExecutorService pool;
    static ExecutorService stuck;

    private Leaks() {}

    public static void main(String[] args) throws Exception {
        List<Row> batch = new ArrayList<>();
        for (String way : args) {
            if (way.equals("oom") || way.equals("caught")) {
                count = Integer.MAX_VALUE / PAYLOAD;
            } else if (way.equals("local")) {
                fill(batch, Row::new, count, "main");
            } else if (args[0].equals("caught")) {
                survive(way);
            } else {
                leak(way);
            }
        }
        Object variable = forVariable;
        forVariable = null;
        System.gc();
        Vm.dump(0);
        System.out.println(batch.size() + " " + variable);
    }

    private static void survive(String way) throws Exception {
        image = new byte[4 << 20];
        try {
            leak(way);
        } catch (OutOfMemoryError full) {
            image = null;
            // The VM notes its own errors. One that Java code threw shows only while it is kept.
            error = way.equals("buffers") ? full : null;
        }
    }

    private static void leak(String way) throws Exception {
        switch (way) {
            case "listeners":
                fill(BUS.listeners, Listener::new, count, "listeners");
                break;
            case "queue":
                fill(PUMP.backlog, Message::new, count, "backlog");
                break;
            case "reader":
                // The iterator shares one message, and the last fifth of the nodes, with the queue.
                fill(PUMP.backlog, Message::new, count, "backlog");
                Iterator<Message> reader = PUMP.backlog.iterator();
                for (int n = 0; n < count * 4 / 5; n++) {
                    reader.next();
                }
                forVariable = reader;
                break;
            case "threadlocal":
                leakInPool(Integer.getInteger("threads", 16));
                break;
            case "scratch":
                // This follows "threadlocal", and fills the same tables.
                for (ThreadLocal<byte[]> scratch : Arrays.asList(INPUT, OUTPUT)) {
                    fillInEachThread(scratch, scratch == INPUT ? "INPUT" : "OUTPUT");
                }
                break;
            case "executor":
                stuck = Executors.newSingleThreadExecutor();
                stuck.submit(() -> new SynchronousQueue<>().take());
                repeat(Task.class, count, "workQueue", n -> stuck.submit(new Task()));
                break;
            case "shared":
                repeat(Shared.class, count, "BY_ID", n -> Audit.SEEN.add(BY_ID.computeIfAbsent(n, id -> new Shared())));
                break;
            case "scattered":
                scatter();
                break;
            case "tenant":
                for (int n = 0; n < 500; n++) {
                    TENANTS.put(n, new Tenant());
                }
                fill(TENANTS.get(123).rows, Row::new, count, "rows");
                break;
            case "chain":
                repeat(Link.class, count * 64, "chain", n -> {
                    Link link = new Link();
                    link.next = chain;
                    chain = link;
                });
                break;
            case "cells":
                repeat(Cell.class, count * 32, "cells", n -> {
                    Cell cell = new Cell();
                    cell.joint = new Joint();
                    cell.joint.cell = cells;
                    cells = cell;
                });
                break;
            case "lambdas":
                List<Runnable> callbacks = new ArrayList<>();
                collection = callbacks;
                fill(callbacks, () -> new Task()::run, count, "collection");
                break;
            case "ends":
                repeat(Pair.class, count * 40, "first", n -> ENDS.add(new Pair()));
                break;
            case "array":
                repeat(byte[].class, 1, "image", n -> image = new byte[count * PAYLOAD]);
                break;
            case "busy":
                // A variable has the array too, so that nothing but the roots dominates it.
                leak("array");
                forVariable = image;
                break;
            case "loaders":
                repeat(URLClassLoader.class, Math.max(count, 600), "PLUGINS", n -> PLUGINS.add(loadAgain("Leaks$Plugin")));
                break;
            case "twice":
                twice = loadAgain("Leaks$Twice");
                break;
            case "buffers":
                repeat(ByteBuffer.allocateDirect(0).getClass(), Math.max(count, 300), "BUFFERS",
                        n -> BUFFERS.add(ByteBuffer.allocateDirect(64 << 10)));
                break;
            case "lru":
                Recent recent = new Recent();
                collection = recent;
                repeat(Element.class, count, "collection", n -> recent.put("secret-" + n, new Element()));
                break;
            default:
                fillCollection(Class.forName(way).getConstructor().newInstance());
        }
    }

    private static Object loadAgain(String name) throws Exception {
        URL[] path = {Leaks.class.getProtectionDomain().getCodeSource().getLocation()};
        return new URLClassLoader(path, null).loadClass(name).getConstructor().newInstance();
    }

    @SuppressWarnings("unchecked")
    private static void fillCollection(Object empty) throws Exception {
        collection = empty;
        if (empty instanceof Map) {
            repeat(Tick.class, count * 16, "collection", n -> ((Map<Object, Tick>) empty).put(n, new Tick()));
        } else {
            fill((Collection<Tick>) empty, Tick::new, count * 16, "collection");
        }
    }

    private static void leakInPool(int threads) throws Exception {
        pool = Executors.newFixedThreadPool(threads);
        // Each of the first tasks starts a thread of its own.
        for (int n = 0; n < threads; n++) {
            pool.submit(() -> {
                for (int made = 0; made < count / threads; made++) {
                    HISTORY.get().add(new Request());
                }
            }).get();
        }
        record(Request.class, count / threads * threads, "HISTORY");
    }

    private static void fillInEachThread(ThreadLocal<byte[]> scratch, String name) throws Exception {
        int threads = ((ThreadPoolExecutor) pool).getPoolSize();
        CyclicBarrier all = new CyclicBarrier(threads);
        pool.invokeAll(Collections.<Callable<Integer>>nCopies(threads, () -> {
            scratch.set(new byte[count * PAYLOAD / threads]);
            return all.await();
        }));
        record(byte[].class, threads, name);
    }

    /** No one of the holders has a tenth of the heap. */
    private static void scatter() throws Exception {
        for (char name = 'a'; name <= 'l'; name++) {
            Scattered[] some = new Scattered[count / 12];
            Arrays.setAll(some, n -> new Scattered());
            Leaks.class.getDeclaredField(String.valueOf(name)).set(null, some);
        }
        record(Scattered.class, count / 12 * 12, "");
    }

    private interface Step {
        void take(int number) throws Exception;
    }

    private static <T> void fill(Collection<T> target, Callable<T> maker, int times, String holder) throws Exception {
        repeat(maker.call().getClass(), times, holder, n -> target.add(maker.call()));
    }

    private static void repeat(Class<?> type, int times, String holder, Step step) throws Exception {
        record(type, times, holder);
        for (int n = 0; n < times; n++) {
            step.take(n);
        }
    }

    private static void record(Class<?> type, int instances, String holder) {
        System.out.println(String.format("{\"record\":\"leak\",\"class\":\"%s\",\"instances\":%d,\"holder\":\"%s\"}",
                type.getTypeName(), instances, holder));
    }
}
