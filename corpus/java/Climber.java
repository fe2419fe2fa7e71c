import java.util.concurrent.locks.LockSupport;

/**
 * A thread that runs up and down a ladder of calls, and keeps in {@link #rung} how far it is. Rung
 * N sets that field to N after its entry and to N - 1 before its return. So at any instruction the
 * stack has all rungs up to that number, and at most one more.
 *
 * <p>With the compiler directives in threads/Climber.json, each rung runs in the tier that its name
 * ends in.
 */
final class Climber extends Thread {
    private static final int WARM_UP_CLIMBS = 3000;

    interface Step {
        long take(long n);
    }

    abstract static class Foot implements Step {
        abstract long lift(long n);

        @Override
        public long take(long n) {
            return n + 1;
        }
    }

    static final class Left extends Foot {
        @Override
        long lift(long n) {
            return n + 2;
        }
    }

    static final class Right extends Foot {
        @Override
        long lift(long n) {
            return n * 3;
        }
    }

    static final class Spare extends Foot {
        @Override
        long lift(long n) {
            return n ^ 5;
        }
    }

    private static final Foot[] FEET = {new Left(), new Right(), new Spare()};
    private static final Step[] STEPS = {FEET[0], FEET[1], n -> n - 7};
    private static final RuntimeException SLIP = new RuntimeException();

    private static volatile boolean started;

    private final Object[] held = {this, FEET, STEPS, null};
    private volatile int rung;
    private int climbs;

    private Climber() {
        super("climber");
    }

    private long rung1Interpreted(long n) {
        rung = 1;
        n = rung2C2(n) + rung2C2(n + 1);
        rung = 0;
        return n;
    }

    /** Leaves the frame pointer of the first rung in its register, where it can mislead. */
    private long rung2C2(long n) {
        rung = 2;
        // The directives keep this native method in the interpreter, which has an entry for those.
        n += Vm.parkedThreads();
        n = rung3Interpreted(n, 1, 2, 3, 4, 5, 6, 7, 8, 9);
        rung = 1;
        return n;
    }

    private long rung3Interpreted(long n, int a, int b, int c, int d, int e, int f, int g, int h, int i) {
        rung = 3;
        n = rung4C1(n + (long) Math.sqrt(i), a, b, c, d, e, f, g, h, i);
        rung = 2;
        return n;
    }

    private synchronized long rung4C1(long n, int a, int b, int c, int d, int e, int f, int g, int h, int i) {
        rung = 4;
        held[3] = held[(int) n & 1];
        try {
            n = rung5C2(STEPS[climbs % STEPS.length].take(n + a + i));
        } catch (RuntimeException slip) {
            n++;
        }
        rung = 3;
        return n;
    }

    private long rung5C2(long n) {
        rung = 5;
        for (int i = 0; i < FEET.length; i++) {
            n = rung6C1(FEET[i].lift(STEPS[i].take(n)));
        }
        rung = 4;
        if (++climbs % 64 == 0) {
            throw SLIP;
        }
        return n;
    }

    private long rung6C1(long n) {
        rung = 6;
        n = rung7C2(n);
        rung = 5;
        return n;
    }

    private long rung7C2(long n) {
        rung = 7;
        if (climbs % 4 == 0) {
            System.arraycopy(FEET, 0, held, 1, 1 + climbs % 3);
            held[0] = held[climbs & 3];
        }
        if (climbs % 16 == 0) {
            n += System.nanoTime() + Vm.pauses() + (long) Math.sin(climbs);
        }
        rung = 6;
        return n;
    }

    private static void awaitStart() {
        while (!started) {
            LockSupport.parkNanos(1_000_000_000);
        }
    }

    @Override
    public void run() {
        awaitStart();
        for (long n = 0; ; ) {
            n = rung1Interpreted(n);
        }
    }

    /** The arguments are the number of climbers, and of copies of each thread of {@link Running}. */
    public static void main(String[] args) throws Exception {
        long rung = Vm.UNSAFE.objectFieldOffset(Climber.class.getDeclaredField("rung"));
        long id = Vm.UNSAFE.objectFieldOffset(Thread.class.getDeclaredField("tid"));
        Vm.write("{\"record\": \"climber\", \"rung_offset\": " + rung + ", \"id_offset\": " + id + "}");

        // Among hundreds of busy threads, neither the compilers nor this thread would get anywhere.
        Climber first = new Climber();
        for (int i = 0; i < WARM_UP_CLIMBS; i++) {
            first.rung1Interpreted(i);
        }
        Climber[] climbers = new Climber[Integer.parseInt(args[0])];
        for (int i = 0; i < climbers.length; i++) {
            climbers[i] = new Climber();
            climbers[i].start();
        }
        for (int i = Integer.parseInt(args[1]); i > 0; i--) {
            Running.startAll(Climber::awaitStart);
        }
        started = true;
        for (Climber climber : climbers) {
            while (climber.climbs == 0) {
                Thread.sleep(50);
            }
        }
        Vm.dumpWhileBusy();
    }
}
