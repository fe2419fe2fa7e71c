/**
 * Writes past the end of a byte array through JNI, onto the object that follows it.
 * With -Dspin=true, only a local variable holds the victim, and another thread is running.
 * Arguments: the part to hit (mark, class, length, element, field, or all), then zeros or text.
 */
public final class Overrun {
    static final class Victim {
        Object field = "intact";
    }

    static final int LENGTH = 64;

    static byte[] buffer;
    static Object victim;
    static volatile long spins;
    static final Object[] FOLLOWERS = new Object[8];

    /** Fills bytes from an offset, with no regard for the array's length. */
    static native void fill(byte[] array, long offset, long count, byte value);

    static void allocateNeighbours(boolean instance) {
        do {
            buffer = new byte[LENGTH];
            victim = instance ? new Victim() : new Object[] {buffer, buffer, buffer, buffer};
            for (int i = 0; i < FOLLOWERS.length; i++) {
                FOLLOWERS[i] = new long[1];
            }
        } while (Vm.addressOf(buffer) + Vm.sizeOf(buffer) != Vm.addressOf(victim));
    }

    /** The offset in the victim and the size of a part. */
    static long[] locate(String part) throws Exception {
        // A lone int follows the header, as an array's length does.
        long header = Vm.UNSAFE.objectFieldOffset(Integer.class.getDeclaredField("value"));
        long reference = Vm.UNSAFE.arrayIndexScale(Object[].class);
        switch (part) {
            case "mark":
                return new long[] {0, 8};
            case "class":
                return new long[] {header - 4, 4};
            case "length":
                return new long[] {header, 4};
            case "element":
                return new long[] {Vm.UNSAFE.arrayBaseOffset(Object[].class), reference};
            case "field":
                long field = Vm.UNSAFE.objectFieldOffset(Victim.class.getDeclaredField("field"));
                return new long[] {field, reference};
            case "all":
                return new long[] {0, Vm.sizeOf(victim)};
            default:
                throw new IllegalArgumentException(part);
        }
    }

    static void spin() {
        while (true) {
            spins++;
        }
    }

    public static void main(String[] args) throws Exception {
        if (Boolean.getBoolean("spin")) {
            System.gc();
            new Thread(Overrun::spin).start();
        }
        allocateNeighbours(args[0].equals("field"));
        long[] part = locate(args[0]);
        long hit = Vm.addressOf(victim) + part[0];
        long elements = Vm.addressOf(buffer) + Vm.UNSAFE.arrayBaseOffset(byte[].class);
        Json.point("buffer", Vm.addressOf(buffer)).write();
        Json.point("victim", Vm.addressOf(victim)).write();
        Json.point("hit", hit).write();
        fill(buffer, hit - elements, part[1], (byte) (args[1].equals("text") ? 'A' : 0));
        Object local = victim;
        if (Boolean.getBoolean("spin")) {
            victim = null;
            for (int i = 0; i < 4096; i++) {
                FOLLOWERS[0] = new long[64]; // until the victim's TLAB is retired
            }
        }
        // A compiler thread in the VM may be allocating or locking, which excuses some damage.
        Vm.awaitQuiet(Boolean.getBoolean("spin") ? 1 : 0);
        Vm.dumpWhileBusy();
        victim = local;
    }
}
