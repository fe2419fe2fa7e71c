import jcoreaddr.Agent;

/** For a core beside a sidecar: one watched object, before and after a collection moves it. */
public final class Recorded {
    static final class Cell {
        long value;
    }

    public static void main(String[] args) {
        Cell cell = new Cell();
        Agent.watch(cell, "cell");
        Json.point("before", Agent.addressOf(cell)).write();
        System.gc();
        Json.point("after", Agent.addressOf(cell)).write();
        Json.point("by JNI", Vm.addressOf(cell)).write();
        Json.point("new", Vm.addressOf(new Cell())).write();
        Vm.dump(0);
    }

    /** Each thread takes over the stack of the last, which the agent has to record. */
    static void startThreadsForever() {
        while (true) {
            new Thread().start();
            java.util.concurrent.locks.LockSupport.parkNanos(50_000_000);
        }
    }

    // Not in main, whose line numbers tests/cli/fixtures.bats expects.
    static {
        if (Boolean.getBoolean("threads")) {
            new Thread(Recorded::startThreadsForever).start();
        }
    }
}
