import java.io.File;

/**
 * Three rounds of 7 writes to each of 50 new objects, each after a collection. The last round
 * has a class of its own, whose objects lie where those of the others lay.
 */
public final class Rounds {
    static final class Early {
        volatile long count;
    }

    static final class Late {
        volatile long count;
    }

    static void writeEarly(Early early) {
        for (int i = 0; i < 7; i++) {
            early.count = i;
        }
    }

    static void writeLate(Late late) {
        for (int i = 0; i < 7; i++) {
            late.count = i;
        }
    }

    public static void main(String[] args) throws Exception {
        writeLate(new Late());
        writeEarly(new Early());
        new File("go").createNewFile();
        System.gc();
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < 50; i++) {
                writeEarly(new Early());
            }
            System.gc();
        }
        Late late = null;
        for (int i = 0; i < 50; i++) {
            writeLate(late = new Late());
        }
        long offset = Vm.UNSAFE.objectFieldOffset(Late.class.getDeclaredField("count"));
        Json.point("count", Vm.addressOf(late) + offset).write();
        Vm.dump(0);
    }
}
