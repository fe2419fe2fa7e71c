import java.io.File;
import java.lang.ref.WeakReference;
import jcoreaddr.Agent;

/**
 * Four rounds, each ended by a collection: young, full, young, full. A round writes 100 times to an
 * object that lives on and 7 times to each of 10 that die. It prints "LABEL ROUND ADDRESS" for the
 * survivor and for one mortal. Arguments: "hang" to await the end of stdin before the last collection.
 */
public final class Moves {
    static final class Survivor {
        volatile long count;
    }

    static final class Mortal {
        volatile long count;
    }

    static final long SECRET = 0x5345435245545f5fL;
    static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();
    static volatile Object garbage;

    static void write(Survivor survivor) {
        for (int i = 0; i < 100; i++) {
            survivor.count = SECRET;
        }
    }

    static void write(Mortal mortal) {
        for (int i = 0; i < 7; i++) {
            mortal.count = SECRET;
        }
    }

    static void print(String label, int round, Object object) {
        System.out.println(new StringBuilder(label).append(' ').append(round).append(" 0x")
                .append(Long.toHexString(Agent.addressOf(object))));
    }

    static WeakReference<Mortal> live(Survivor survivor, int round) {
        print("survivor", round, survivor);
        write(survivor);
        Mortal mortal = null;
        for (int i = 0; i < 10; i++) {
            mortal = new Mortal();
            write(mortal);
        }
        print("mortal", round, mortal);
        Agent.watch(mortal, "mortal");
        return new WeakReference<>(mortal);
    }

    static void collectYoung() {
        WeakReference<Object> witness = new WeakReference<>(new Object());
        // ZGC's young collections clear no weak reference, but a heap's worth of garbage forces one.
        for (long bytes = 0; bytes <= HEAP_BYTES && witness.get() != null; bytes += 2048 * 8) {
            garbage = new long[2048];
        }
    }

    public static void main(String[] args) throws Exception {
        System.gc(); // so that no collection falls within the first round
        Survivor survivor = new Survivor();
        Agent.watch(survivor, "survivor");
        new File("go").createNewFile();
        for (int round = 0; round < 4; round++) {
            WeakReference<Mortal> mortal = live(survivor, round);
            if (round == 3 && args.length > 0) {
                System.out.println("hanging");
                System.in.read();
            }
            if (round % 2 == 0) {
                collectYoung();
            } else {
                System.gc();
                System.out.println(mortal.get() == null ? "dead" : "alive");
            }
        }
    }
}
