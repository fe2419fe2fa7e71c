import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.locks.ReentrantLock;

/** Two virtual threads in a deadlock, and three that only sleep. None is mounted. Needs JDK 21. */
public final class VirtualDeadlock {
    public static void main(String[] args) throws Exception {
        ReentrantLock left = new ReentrantLock(), right = new ReentrantLock();
        CyclicBarrier both = new CyclicBarrier(2);
        Stacks.startVirtual("left first", () -> { left.lock(); both.await(); right.lock(); });
        Stacks.startVirtual("right first", () -> { right.lock(); both.await(); left.lock(); });
        for (int i = 0; i < 3; i++) {
            Stacks.startVirtual("sleeper", () -> Thread.sleep(1_000_000));
        }
        while (!left.hasQueuedThreads() || !right.hasQueuedThreads()) {
            Thread.sleep(10);
        }
        Vm.dump(0);
    }
}
