import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;

/** Puts objects of every shape into each generation, and records where their bytes lie. */
final class HeapTruth {
    private static final int MEMBERS_PER_GENERATION = 300;
    private static final int MEGABYTE = 1 << 20;

    /** Shenandoah or ZGC: no young pause to wait for, no card table, and no packed old space. */
    private static final boolean CONCURRENT = Boolean.getBoolean("concurrent");

    /** Keeps the compilers from removing the garbage that provokes a collection. */
    static volatile Object garbage;

    private final Generation old = new Generation("old");
    private final long[] humongous = new long[3 * MEGABYTE / Long.BYTES + 5];
    private final Object[] cardMarked = new Object[1000];
    private Generation survivor;
    private Generation eden;

    private static final class Generation {
        final String name;
        final Object[] specimens = Specimens.create();
        final Object[] members = new Object[MEMBERS_PER_GENERATION];

        Generation(String name) {
            this.name = name;
            for (int i = 0; i < members.length; i++) {
                members[i] = new Specimens.Member();
            }
        }

        void record() {
            for (Object specimen : specimens) {
                describe("object", specimen, name).write();
            }
            for (Object member : members) {
                describe("member", member, name).write();
            }
        }
    }

    /** Runs the last collections of the process: a full one, then a young one. */
    void age() {
        System.gc();
        survivor = new Generation("survivor");
        int pauses = Vm.pauses();
        while (!CONCURRENT && collects() && Vm.pauses() == pauses) {
            garbage = new long[100];
        }
        eden = new Generation("eden");
    }

    void record() throws ReflectiveOperationException {
        old.record();
        survivor.record();
        eden.record();
        describe("object", humongous, "humongous").write();
        for (Object specimen : old.specimens) {
            if (!specimen.getClass().isArray()) {
                recordClass(specimen);
            }
        }
        recordClass(Thread.currentThread());
        recordInjectedField();
        if (CONCURRENT) {
            return;
        }
        // Old objects are packed at the bottom of a space far larger than this.
        Json.kind("heap").put("what", "free")
                .expectAt("free space", Vm.addressOf(humongous) + 32 * MEGABYTE);
        if (collects()) {
            recordCard();
        }
    }

    /** The size of an object's header. */
    static long header() throws NoSuchFieldException {
        return Vm.UNSAFE.objectFieldOffset(Specimens.OneByte.class.getDeclaredField("only"));
    }

    /** False under Epsilon. */
    private static boolean collects() {
        return Vm.pauses() > 0;
    }

    private static Json describe(String record, Object object, String generation) {
        Class<?> type = object.getClass();
        Json json = Json.record(record).address("address", Vm.addressOf(object))
                .put("class", type.getTypeName()).put("size", Vm.sizeOf(object))
                .put("generation", generation);
        if (type.isArray()) {
            // A JVM with value classes may refuse to tell these for other arrays of references.
            Class<?> alike = type.getComponentType().isPrimitive() ? type : Object[].class;
            json.put("length", Array.getLength(object))
                    .put("type", type.getComponentType().getTypeName())
                    .put("base", Vm.UNSAFE.arrayBaseOffset(alike))
                    .put("scale", Vm.UNSAFE.arrayIndexScale(alike));
        }
        return json;
    }

    private static void recordClass(Object instance) {
        Class<?> type = instance.getClass();
        List<Json> fields = new ArrayList<>();
        for (Class<?> holder = type; holder != null; holder = holder.getSuperclass()) {
            for (Field field : holder.getDeclaredFields()) {
                if (holder == type || !Modifier.isStatic(field.getModifiers())) {
                    fields.add(describe(field));
                }
            }
        }
        Json.record("class").put("class", type.getTypeName()).put("size", Vm.sizeOf(instance))
                .address("mirror", Vm.addressOf(type)).put("fields", fields).write();
    }

    private static Json describe(Field field) {
        boolean isStatic = Modifier.isStatic(field.getModifiers());
        // An array of the field's own class would be one more object than the truth lists.
        Class<?> arrayType = field.getType().isPrimitive()
                ? Array.newInstance(field.getType(), 0).getClass() : Object[].class;
        return new Json().put("name", field.getName()).put("type", field.getType().getTypeName())
                .put("offset", isStatic ? Vm.UNSAFE.staticFieldOffset(field)
                        : Vm.UNSAFE.objectFieldOffset(field))
                .put("size", Vm.UNSAFE.arrayIndexScale(arrayType)).put("static", isStatic)
                .put("declared_in", field.getDeclaringClass().getTypeName());
    }

    private static void recordInjectedField() {
        for (Class<?> type : new Class<?>[] {Specimens.Wide.class, HashMap.class, int[].class}) {
            long mirror = Vm.addressOf(type);
            Json.kind("object").address("object", mirror).put("class", "java.lang.Class")
                    .put("mirror_of", type.getTypeName()).put("part", "field")
                    .put("field", "klass").put("declared_in", "java.lang.Class")
                    .put("injected", true)
                    .expectAt("injected field", mirror + VmStructs.klassOffset() + 7);
        }
    }

    /** Finds an element's card, and proves it by watching a store dirty it. */
    private void recordCard() {
        final int cardSize = 512;
        final int index = 500;
        long element = Vm.addressOf(cardMarked) + Vm.UNSAFE.arrayBaseOffset(Object[].class)
                + (long) index * Vm.UNSAFE.arrayIndexScale(Object[].class);
        long card = cardTableBase() + element / cardSize;

        byte before = Vm.UNSAFE.getByte(card);
        cardMarked[index] = eden;
        if (Vm.UNSAFE.getByte(card) == before) {
            throw new AssertionError("the store did not dirty the card");
        }
        long start = element - element % cardSize;
        Json.kind("gc").put("what", "card_table")
                .put("covers", new Json().address("start", start).address("end", start + cardSize))
                .expectAt("card", card);
    }

    private static long cardTableBase() {
        if (VmStructs.has("CardTableModRefBS::byte_map_base")) {
            long heap = VmStructs.follow(0, "Universe::_collectedHeap");
            long barriers = VmStructs.follow(heap, "CollectedHeap::_barrier_set");
            return VmStructs.follow(barriers, "CardTableModRefBS::byte_map_base");
        }
        long barriers = VmStructs.follow(0, "BarrierSet::_barrier_set");
        long table = VmStructs.follow(barriers, "CardTableBarrierSet::_card_table");
        return VmStructs.follow(table, "CardTable::_byte_map_base");
    }
}
