import java.lang.reflect.Field;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Waste of every kind, with the bytes that each field's objects waste by the JVM's own sizes. */
public final class Wasteful {
    private static final int COUNT = 200;

    static final List<Holder> holders = new ArrayList<>();
    static final Map<Object, Object> cache = new HashMap<>();

    static final String[] aliases = new String[50000];

    private static final Map<String, long[]> planted = new TreeMap<>();

    static final class Holder {
        String copy;
        String sharing;
        String literal = "a literal of Wasteful";
        String copyOfLiteral;
        String unique;
        String sameBytes;
        long[] numbers;
        byte[] almost;
        List<Object> unused = new ArrayList<>();
        Set<Object> cleared = new HashSet<>();
        Map<Object, Object> viewed = new ConcurrentHashMap<>();
        Queue<Object> idle = new ConcurrentLinkedQueue<>();
        List<Object> shared = Collections.emptyList();
        List<Object> roomy = new ArrayList<>(100);
        Map<Object, Object> roomyMap = new LinkedHashMap<>(256);
        List<Object> full = new ArrayList<>(2);
        Long box;
        Integer cached;
        Boolean flag = Boolean.TRUE;
        Odd odd = new Odd();
    }

    static final class Odd {
        byte only;
    }

    public static void main(String[] args) throws Exception {
        String original = new String("one array for many strings".toCharArray());
        for (int i = 0; i < COUNT; i++) {
            holders.add(plant(i, original));
        }
        // Reading this array once for each string would take minutes.
        aliases[0] = new String(new char[4 << 20]);
        for (int i = 1; i < aliases.length; i++) {
            aliases[i] = new String(aliases[0]);
            add("duplicate_strings java.lang.String Wasteful.aliases", Vm.sizeOf(aliases[i]));
        }
        planted.forEach((key, total) -> Json.record("waste")
                .put("row", key).put("count", total[0]).put("bytes", total[1]).write());
        System.gc();
        for (int i = 0; i < COUNT; i++) {
            new Holder().copy = new String("garbage is no waste".toCharArray());
        }
        Vm.dump(0);
    }

    private static Holder plant(int i, String original) throws Exception {
        Holder h = new Holder();
        h.copy = new String(("the same " + COUNT / 2 + original.length()).toCharArray());
        h.sharing = new String(original);
        h.copyOfLiteral = new String(h.literal.toCharArray());
        h.unique = "unique " + i;
        // With compact strings, these two have the same bytes in different coders.
        h.sameBytes = new String(new char[] {(char) (0x7e00 + i / 2)});
        if (i % 2 == 1) {
            h.sameBytes = new String(new char[] {(char) (i / 2), 0x7e});
        }
        h.numbers = new long[] {7, 8, 0x5eed};
        h.almost = new byte[5001];
        h.almost[4999] = (byte) i;
        h.almost[5000] = 1;
        if (i > 0) {
            expect("duplicate_strings", "copy", h.copy, sizeWith(h.copy, String.class, "value"));
            expect("duplicate_arrays", "numbers", h.numbers, Vm.sizeOf(h.numbers));
        }
        // All are copies of a literal, and share one array.
        expect("duplicate_strings", "sharing", h.sharing,
                i == 0 ? sizeWith(h.sharing, String.class, "value") : Vm.sizeOf(h.sharing));
        expect("duplicate_strings", "copyOfLiteral", h.literal, sizeWith(h.copyOfLiteral, String.class, "value"));
        expect("padding", "almost", h.almost,
                Vm.sizeOf(h.almost) - h.almost.length - headerSize() - Integer.BYTES);
        expect("padding", "odd", h.odd, Vm.sizeOf(h.odd) - headerSize() - 1);
        plantCollections(h);

        h.box = 1000L + i;
        h.cached = i % 100;
        expect("boxes", "box", h.box, Vm.sizeOf(h.box));
        Double key = i + 0.5;
        cache.put(key, Collections.singletonList(null));
        add("boxes java.lang.Double Wasteful.cache", Vm.sizeOf(key));
        return h;
    }

    private static void plantCollections(Holder h) throws Exception {
        h.cleared.add(h);
        h.cleared.clear();
        h.viewed.keySet();
        h.roomy.add(h);
        h.full.add(h);
        for (int i = 0; i < 3; i++) {
            h.roomyMap.put(i, h);
        }
        expect("empty_collections", "unused", h.unused, Vm.sizeOf(h.unused));
        expect("empty_collections", "viewed", h.viewed, Vm.sizeOf(h.viewed));
        expect("empty_collections", "idle", h.idle, Vm.sizeOf(h.idle));
        expect("empty_collections", "cleared", h.cleared,
                Vm.sizeOf(h.cleared) + sizeWith(get(h.cleared, HashSet.class, "map"), HashMap.class, "table"));
        long slot = Vm.UNSAFE.arrayIndexScale(Object[].class);
        expect("sparse_collections", "roomy", h.roomy, 99 * slot);
        expect("sparse_collections", "roomyMap", h.roomyMap, 252 * slot);
    }

    private static long headerSize() throws Exception {
        return Vm.UNSAFE.objectFieldOffset(Odd.class.getDeclaredField("only"));
    }

    private static Object get(Object object, Class<?> type, String name) throws Exception {
        Field field = type.getDeclaredField(name);
        return Vm.UNSAFE.getObject(object, Vm.UNSAFE.objectFieldOffset(field));
    }

    private static long sizeWith(Object object, Class<?> type, String field) throws Exception {
        return Vm.sizeOf(object) + Vm.sizeOf(get(object, type, field));
    }

    private static void expect(String what, String field, Object object, long bytes) {
        add(what + " " + object.getClass().getTypeName() + " Wasteful$Holder." + field, bytes);
    }

    private static void add(String row, long bytes) {
        long[] total = planted.computeIfAbsent(row, key -> new long[2]);
        total[0]++;
        total[1] += bytes;
    }
}
