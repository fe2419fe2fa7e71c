/** Boxes in an array and in fields, which a JVM with value classes (--enable-preview) stores flat. */
public final class Flat {
    private static final int COUNT = 1_000;

    static final class Holder {
        Integer boxed;
        int plain;
        String name;
    }

    static final Holder[] HOLDERS = new Holder[COUNT];
    static final Integer[] BOXES = new Integer[COUNT];

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < COUNT; i++) {
            HOLDERS[i] = new Holder();
            HOLDERS[i].boxed = BOXES[i] = 5_000 + i;
            HOLDERS[i].plain = 42;
            HOLDERS[i].name = "held";
        }
        System.gc();
        Json.point("holder", Vm.addressOf(HOLDERS[7])).write();
        Json.point("boxes", Vm.addressOf(BOXES)).write();
        Vm.dump(0);
    }
}
