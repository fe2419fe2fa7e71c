import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.*;

/** Collections, exceptions and text, each with what its own methods say that it holds. */
public final class Contents {
    static Object[] collections;
    static Throwable[] throwables;
    static Throwable beforeRedefinition;
    static Object[] broken;

    static final Registry registry = new Registry();
    static final byte[] bytes = "GET /caf\u00e9 HTTP/1.1\r\n\0".getBytes(StandardCharsets.UTF_8);
    static final StringBuilder builder = new StringBuilder("narrow, and then cut off");
    static final StringBuffer buffer = new StringBuffer("wide \u4e16\u754c");
    static long answer = -42;
    static Object nothing;

    private static final List<Object> made = new ArrayList<>();
    private static final List<Object> kept = new ArrayList<>();

    /** Its fields have the names of those that hold a HashMap's entries. */
    static final class Registry extends HashMap<Object, Object> {
        int size = 77;
        Object table = "not the table";
    }

    static final class Twin {
        static int loaded = 1;
    }

    static final class Redefined {
        static Throwable fail() {
            return new Error("in a class that is redefined");
        }
    }

    public static final class Plugin implements Callable<Throwable> {
        @Override
        public Throwable call() {
            return new Error("from another loader");
        }
    }

    public static void main(String[] args) throws Exception {
        builder.setLength(6);
        Cafe.cups++;
        addMaps();
        addListsAndQueues();
        addWrappers();
        addFactoryMade();
        addHalfGrownMap();
        addContended();
        collections = made.toArray();
        addBroken();
        addThrowables();
        Twin.loaded++;
        kept.add(Vm.define(new ClassLoader(null) {}, classFile(Twin.class)));
        System.gc();
        for (Object collection : collections) {
            record(collection);
        }
        Vm.dump(0);
    }

    private static <M extends Map<Object, Object>> M filled(M map, int count) {
        for (int i = count; i > 0; i--) {
            String key = "k" + i * 37 % 101;
            kept.add(key);
            map.put(key, i);
        }
        return map;
    }

    private static <C extends Collection<Object>> C filled(C collection, int count) {
        for (int i = count; i > 0; i--) {
            collection.add("e" + i * 37 % 101);
        }
        return collection;
    }

    /** Strings of one hash, enough for a bucket to become a tree. */
    private static Map<Object, Object> colliding(Map<Object, Object> map) {
        for (int i = 0; i < 32; i++) {
            String bits = Integer.toBinaryString(32 + i).substring(1);
            map.put(bits.replace("0", "Aa").replace("1", "BB"), i);
        }
        return map;
    }

    private static void addMaps() {
        for (int count : new int[] {0, 1, 40}) {
            List<Map<Object, Object>> maps = Arrays.<Map<Object, Object>>asList(
                    new HashMap<>(), new LinkedHashMap<>(4, 1, true), new TreeMap<>(), new Hashtable<>(),
                    new Properties(), new IdentityHashMap<>(), new WeakHashMap<>(),
                    new ConcurrentHashMap<>(), new ConcurrentSkipListMap<>());
            for (Map<Object, Object> map : maps) {
                made.add(filled(map, count));
                map.get("k74");
                map.remove("k10");
            }
        }
        for (Map<Object, Object> map : Arrays.<Map<Object, Object>>asList(
                new HashMap<>(), new IdentityHashMap<>(), new WeakHashMap<>())) {
            map.put(null, "of null");
            map.put("to null", null);
            made.add(map);
        }
        made.add(colliding(new HashMap<>()));
        made.add(colliding(new LinkedHashMap<>()));
        made.add(colliding(new ConcurrentHashMap<>()));
        made.add(filled(registry, 2));
        Map<Object, Object> weak = filled(new WeakHashMap<>(), 3);
        weak.put(new String("collected"), 0);
        made.add(weak);
        Map<TimeUnit, Object> units = new EnumMap<>(TimeUnit.class);
        units.put(TimeUnit.DAYS, null);
        units.put(TimeUnit.SECONDS, 1);
        made.add(units);
        made.add(EnumSet.of(TimeUnit.DAYS, TimeUnit.NANOSECONDS));
        made.add(EnumSet.range(Character.UnicodeScript.values()[60], Character.UnicodeScript.values()[70]));
    }

    private static void addListsAndQueues() {
        for (int count : new int[] {0, 1, 14}) {
            List<Collection<Object>> all = Arrays.<Collection<Object>>asList(
                    new ArrayList<>(), new Vector<>(), new Stack<>(), new LinkedList<>(),
                    new CopyOnWriteArrayList<>(), new HashSet<>(), new LinkedHashSet<>(), new TreeSet<>(),
                    new CopyOnWriteArraySet<>(), new ConcurrentSkipListSet<>(), ConcurrentHashMap.newKeySet(),
                    new ArrayDeque<>(), new PriorityQueue<>(), new ArrayBlockingQueue<>(16),
                    new LinkedBlockingQueue<>(), new LinkedBlockingDeque<>(), new PriorityBlockingQueue<>(),
                    new ConcurrentLinkedQueue<>(), new ConcurrentLinkedDeque<>(), new LinkedTransferQueue<>());
            for (Collection<Object> collection : all) {
                made.add(filled(collection, count));
                // This takes a ring around its end, and leaves dead nodes in a linked queue.
                for (int i = 0; collection instanceof Queue && count > 1 && i < 9; i++) {
                    collection.add(((Queue<Object>) collection).poll());
                }
                collection.remove("e10");
                if (collection instanceof Deque) {
                    ((Deque<Object>) collection).addFirst("first");
                }
            }
        }
        made.add(Arrays.asList("a", null, 3));
        made.add(new LinkedList<>(Arrays.asList(null, "b")));
        made.add(new DelayQueue<>());
    }

    private static void addWrappers() {
        made.add(Collections.unmodifiableList(Collections.synchronizedList(filled(new ArrayList<>(), 3))));
        made.add(Collections.checkedSet(filled(new HashSet<>(), 3), Object.class));
        made.add(Collections.unmodifiableSortedMap(filled(new TreeMap<>(), 3)));
        made.add(Collections.synchronizedMap(filled(new HashMap<>(), 3)));
        made.add(Collections.checkedMap(filled(new HashMap<>(), 3), Object.class, Object.class));
        made.add(filled(Collections.newSetFromMap(new IdentityHashMap<>()), 3));
        made.add(filled(Collections.asLifoQueue(new ArrayDeque<>()), 3));
        for (Map<Object, Object> map : Arrays.<Map<Object, Object>>asList(
                new HashMap<>(), new LinkedHashMap<>(), new TreeMap<>(), new ConcurrentHashMap<>())) {
            made.add(filled(map, 3).keySet());
            made.add(Collections.unmodifiableCollection(map.values()));
        }
        Collections.addAll(made, Collections.emptyList(), Collections.emptySet(), Collections.emptyMap(),
                Collections.emptyNavigableMap(), Collections.singleton("s"), Collections.singletonList(null),
                Collections.singletonMap("k", "v"), Collections.nCopies(3, "again"));
    }

    /** List.of() and its like, where the release has them. */
    private static void addFactoryMade() throws Exception {
        for (int count = 0; count < 4 && !System.getProperty("java.version").startsWith("1."); count++) {
            Object[] elements = filled(new ArrayList<>(), count).toArray();
            Object entries = filled(new HashMap<>(), count).entrySet().toArray(new Map.Entry<?, ?>[0]);
            made.add(List.class.getMethod("of", Object[].class).invoke(null, (Object) elements));
            made.add(Set.class.getMethod("of", Object[].class).invoke(null, (Object) elements));
            made.add(Map.class.getMethod("ofEntries", Map.Entry[].class).invoke(null, entries));
        }
    }

    /** One thread holds a bucket for ever, so the thread that moves the buckets stops there. */
    private static void addHalfGrownMap() throws Exception {
        ConcurrentHashMap<Object, Object> map = new ConcurrentHashMap<>();
        for (int key : new int[] {1, 2, 3, 9, 25, 10, 26, 12, 28, 15, 31}) {
            map.put(key, key);
        }
        start(() -> map.computeIfAbsent(6, key -> {
            Vm.park();
            return null;
        }));
        start(() -> map.put(4, 4));
        if (Vm.UNSAFE.getObject(map, offset(ConcurrentHashMap.class, "nextTable")) == null) {
            throw new AssertionError("the map is not growing");
        }
        made.add(map);
    }

    private static void addContended() throws Exception {
        // Moves a part of the count into a cell, as threads do that add at the same moment.
        Map<Object, Object> map = filled(new ConcurrentHashMap<>(), 5);
        Class<?> cellType = Class.forName("java.util.concurrent.ConcurrentHashMap$CounterCell");
        Object[] cells = (Object[]) java.lang.reflect.Array.newInstance(cellType, 2);
        cells[1] = Vm.UNSAFE.allocateInstance(cellType);
        Vm.UNSAFE.putLong(cells[1], offset(cellType, "value"), 7);
        Vm.UNSAFE.putLong(map, offset(ConcurrentHashMap.class, "baseCount"), -2);
        Vm.UNSAFE.putObject(map, offset(ConcurrentHashMap.class, "counterCells"), cells);
        if (map.size() != 5) {
            throw new AssertionError("the map counts in another way");
        }
        made.add(map);

        BlockingQueue<Object> awaited = new LinkedTransferQueue<>();
        start(new FutureTask<>(awaited::take));
        made.add(awaited);
    }

    private static void start(Runnable work) {
        new Thread(work).start();
        Vm.awaitQuiet(0);
    }

    private static long offset(Class<?> type, String field) throws Exception {
        return Vm.UNSAFE.objectFieldOffset(type.getDeclaredField(field));
    }

    private static Object get(Object object, String field) throws Exception {
        return Vm.UNSAFE.getObject(object, offset(object.getClass(), field));
    }

    private static void addBroken() throws Exception {
        Map<Object, Object> miscounted = filled(new HashMap<>(), 3);
        Vm.UNSAFE.putInt(miscounted, offset(HashMap.class, "size"), 4);
        List<Object> overlong = filled(new ArrayList<>(), 10);
        Vm.UNSAFE.putInt(overlong, offset(ArrayList.class, "size"), Integer.MAX_VALUE);
        List<Object> shortened = filled(new ArrayList<>(), 3);
        Vm.UNSAFE.putInt(shortened, offset(ArrayList.class, "size"), 2);
        Map<Object, Object> tree = filled(new TreeMap<>(), 1);
        Object root = get(tree, "root");
        Vm.UNSAFE.putObject(root, offset(root.getClass(), "left"), root);
        broken = new Object[] {miscounted, overlong, shortened, tree, ring(3, 0), ring(70000, 69000)};
    }

    private static Object ring(int count, int joint) throws Exception {
        List<Object> list = new LinkedList<>(Collections.nCopies(count, null));
        Object node = get(list, "first");
        long next = offset(node.getClass(), "next");
        for (int i = 0; i < joint; i++) {
            node = Vm.UNSAFE.getObject(node, next);
        }
        Vm.UNSAFE.putObject(get(list, "last"), next, node);
        return list;
    }

    private static Throwable deep(int depth) {
        return depth == 0 ? new IllegalStateException() : deep(depth - 1);
    }

    /** A trace shows the loader's name, in the releases where it can have one. */
    private static ClassLoader pluginLoader() throws Exception {
        URL[] path = {Contents.class.getProtectionDomain().getCodeSource().getLocation()};
        try {
            return URLClassLoader.class.getConstructor(String.class, URL[].class, ClassLoader.class)
                    .newInstance("plugins", path, null);
        } catch (NoSuchMethodException e) {
            return new URLClassLoader(path, null);
        }
    }

    private static Throwable make(int which) throws Exception {
        switch (which) {
            case 0:
                Throwable outer = new RuntimeException("outer", new IOException("caf\u00e9", deep(70)));
                outer.addSuppressed(new Error("aside", deep(1)));
                outer.addSuppressed(new Error("second"));
                return outer;
            case 1:
                try {
                    throw new AssertionError(Integer.class.getMethod("parseInt", String.class).invoke(null, "x"));
                } catch (ReflectiveOperationException e) {
                    return e;
                }
            case 2:
                Throwable first = new Exception("first");
                return first.initCause(new Exception("second", first));
            case 3:
                try {
                    System.arraycopy(new int[1], 0, new int[1], 0, 2);
                    throw new AssertionError();
                } catch (IndexOutOfBoundsException e) {
                    return e;
                }
            case 4:
                Throwable emptied = new Exception("without frames");
                emptied.setStackTrace(new StackTraceElement[0]);
                return emptied;
            case 5:
                try {
                    throw new AssertionError(new long[1 << 30].length);
                } catch (OutOfMemoryError e) {
                    return e;
                }
            case 6:
                return (Throwable) ((Callable<?>) pluginLoader().loadClass("Contents$Plugin").newInstance()).call();
            default:
                return Redefined.fail();
        }
    }

    /** Each is made twice at one place. Printing the first fills in its stackTrace, but not that of the second. */
    private static void addThrowables() throws Exception {
        beforeRedefinition = Redefined.fail();
        String before = new String(classFile(Redefined.class), StandardCharsets.ISO_8859_1);
        Vm.redefine(Redefined.class, before.replace("is redefined", "has changed!").getBytes(StandardCharsets.ISO_8859_1));
        throwables = new Throwable[16];
        for (int i = 0; i < throwables.length; i++) {
            throwables[i] = make(i / 2);
        }
        for (int i = 0; i < throwables.length; i += 2) {
            StringWriter trace = new StringWriter();
            throwables[i].printStackTrace(new PrintWriter(trace));
            String text = trace.toString().replace("\t", "    ").replace("\n", "\\n").replace("\"", "\\\"");
            Json.record("trace").put("text", text.replace("\u00e9", "\\u00e9")).write();
        }
    }

    private static byte[] classFile(Class<?> type) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (InputStream in = type.getResourceAsStream(type.getName() + ".class")) {
            for (int b; (b = in.read()) >= 0; ) {
                bytes.write(b);
            }
        }
        return bytes.toByteArray();
    }

    private static void record(Object collection) {
        List<String> entries = new ArrayList<>();
        if (collection instanceof Map) {
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) collection).entrySet()) {
                entries.add("\"" + entry.getKey() + "=" + entry.getValue() + "\"");
            }
        } else {
            for (Object element : (Collection<?>) collection) {
                entries.add("\"" + element + "\"");
            }
        }
        Json.record("collection").put("class", collection.getClass().getName()).put("entries", entries).write();
    }
}

/** Its name is also a hexadecimal number. */
final class Cafe {
    static int cups = 2;
}
