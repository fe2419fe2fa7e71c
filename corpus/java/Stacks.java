import java.lang.management.LockInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Threads that are stuck in every way, with the stacks and locks that the JVM reports for them. */
public final class Stacks {
    private static final int WARM_UP = 30_000;
    private static final int TWINS = 3;
    private static final int PARKED_VIRTUAL = 4;
    private static final Thread NOBODY = new Thread();

    // Each lock has a class of its own, by which the checks know it.
    static final class Left {}
    static final class Right {}
    static final class Mixed {}
    static final class Outer {}
    static final class Inner {}
    static final class Awaited {}
    static final class Foreign {}
    static final class Pinning {}
    static final class Unseen {}
    static final class GivenUp {}
    static final class Kept {}

    interface Action {
        void run() throws Exception;
    }

    interface Step {
        void take(Thread woken);
    }

    /** Loading a second Step deoptimizes the frames that counted on there being one. */
    static final class Staying implements Step {
        public void take(Thread woken) {
            stayUnlessSelf(woken);
        }
    }

    static final class Late implements Step {
        public void take(Thread woken) {}
    }

    static final Object outer = new Outer(), inner = new Inner();
    static final List<Thread> started = new ArrayList<>(), virtuals = new ArrayList<>();
    static Step step = new Staying();
    static volatile long sink;

    static native void callBack(Runnable action);

    static native void lockThenCall(Object lock, Runnable action);

    /** Takes the same branches in either case, so that compiled code stays compiled. */
    static void stayUnlessSelf(Thread woken) {
        do {
            LockSupport.unpark(woken);
            LockSupport.park();
        } while (woken != Thread.currentThread());
    }

    static void stay() {
        for (;;) {
            LockSupport.park();
        }
    }

    static void lockInner(Thread woken) {
        synchronized (inner) {
            stayUnlessSelf(woken);
        }
    }

    static void lockOuter(Thread woken) {
        // C2 removes the first object, and lists its monitor in another form.
        synchronized (new Unseen()) {
            synchronized (outer) {
                lockInner(woken);
            }
        }
    }

    static void takeStep(Thread woken) {
        step.take(woken);
        sink++;
    }

    /** Its arguments do not fit the registers, so frames of both kinds get extended. */
    static long recurse(int depth, Thread woken, long a, long b, long c, long d, long e, long f) {
        if (depth == 0) {
            stayUnlessSelf(woken);
            return a;
        }
        return recurse(depth - 1, woken, b, c, d, e, f, a) + 1;
    }

    static synchronized void holdClass() {
        stay();
    }

    static void lockBoth(Object first, Object second, CyclicBarrier both) throws Exception {
        synchronized (first) {
            both.await();
            synchronized (second) {
                sink++;
            }
        }
    }

    static Runnable unchecked(Action action) {
        return () -> {
            try {
                action.run();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        };
    }

    /** Returns once the thread is stuck, and nothing runs that could free it. */
    static void settle(Thread thread) {
        do {
            Vm.awaitQuiet(0);
        } while (thread.getState() == Thread.State.RUNNABLE);
    }

    static void start(String name, Action action) throws InterruptedException {
        Thread thread = new Thread(unchecked(action), name);
        thread.setDaemon(name.startsWith("twin"));
        thread.start();
        started.add(thread);
        settle(thread);
    }

    static void startDeadlocks() throws InterruptedException {
        Object left = new Left(), right = new Right(), mixed = new Mixed();
        ReentrantLock first = new ReentrantLock(), second = new ReentrantLock(), third = new ReentrantLock();
        CyclicBarrier both = new CyclicBarrier(2);
        start("monitor 1", () -> lockBoth(left, right, both));
        start("monitor 2", () -> lockBoth(right, left, both));
        start("juc 1", () -> { first.lock(); both.await(); second.lock(); });
        start("juc 2", () -> { second.lock(); both.await(); first.lock(); });
        start("mixed 1", () -> { third.lock(); both.await(); synchronized (mixed) { sink++; } });
        start("mixed 2", () -> { synchronized (mixed) { both.await(); third.lock(); } });
    }

    static void startWaiters() throws Exception {
        Object awaited = new Awaited(), foreign = new Foreign();
        start("sleeping", () -> Thread.sleep(Long.MAX_VALUE));
        start("waiting", () -> { synchronized (awaited) { awaited.wait(); } });
        start("compiled holder", () -> lockOuter(NOBODY));
        start("compiled blocked", () -> lockInner(NOBODY));
        start("class holder", Stacks::holdClass);
        start("class blocked", Stacks::holdClass);
        start("upcall", () -> callBack(() -> callBack(Stacks::stay)));
        start("jni holder", () -> lockThenCall(foreign, Stacks::stay));
        start("jni blocked", () -> { synchronized (foreign) { sink++; } });
        start("reflection", () -> Stacks.class.getDeclaredMethod("stay").invoke(null));
        start("deoptimized", () -> takeStep(NOBODY));
        step = (Step) Class.forName("Stacks$Late").getDeclaredConstructor().newInstance();
        for (int i = 0; i < TWINS; i++) {
            start("twin " + i, () -> recurse(40, NOBODY, 1, 2, 3, 4, 5, 6));
        }
    }

    static void startVirtual(String name, Action action) throws Exception {
        Method start = Thread.class.getMethod("startVirtualThread", Runnable.class);
        Thread thread = (Thread) start.invoke(null, unchecked(action));
        thread.setName(name);
        virtuals.add(thread);
        settle(thread);
    }

    /** It is notified, and cannot get its monitor back from a thread that wants its other one. */
    static void startVirtualWaiter() throws Exception {
        Object givenUp = new GivenUp(), kept = new Kept();
        startVirtual("notified virtual", () -> { synchronized (givenUp) { synchronized (kept) { givenUp.wait(); } } });
        Thread notifier = new Thread(() -> { synchronized (givenUp) { givenUp.notify(); synchronized (kept) { sink++; } } });
        notifier.start();
        settle(notifier);
    }

    static int feature() {
        return Integer.parseInt(System.getProperty("java.specification.version").replace("1.", ""));
    }

    static void startVirtuals() throws Exception {
        for (int i = 0; i < PARKED_VIRTUAL; i++) {
            int depth = 7 * i;
            startVirtual("parked virtual " + i, () -> recurse(depth, NOBODY, 1, 2, 3, 4, 5, 6));
        }
        // Each wakes and parks again with most of its frames still frozen.
        for (Thread thread : virtuals) {
            LockSupport.unpark(thread);
            settle(thread);
        }
        startVirtual("sleeping virtual", () -> Thread.sleep(1_000_000));
        if (feature() >= 24) {
            startVirtualWaiter();
        }
        CountDownLatch pinned = new CountDownLatch(1);
        startVirtual("mounted virtual", () -> {
            Thread.sleep(1);
            synchronized (new Pinning()) {
                pinned.countDown();
                callBack(Stacks::stay);
            }
        });
        pinned.await();
        settle(virtuals.get(virtuals.size() - 1));
    }

    static List<Json> frames(StackTraceElement[] trace) {
        List<Json> frames = new ArrayList<>();
        for (StackTraceElement frame : trace) {
            // -XX:+ShowHiddenFrames makes up a place for a method that has none.
            boolean real = !"<Unknown>".equals(frame.getFileName());
            frames.add(new Json().put("class", frame.getClassName()).put("method", frame.getMethodName())
                    .put("file", real ? frame.getFileName() : null)
                    .put("line", real && frame.getLineNumber() > 0 ? frame.getLineNumber() : null));
        }
        return frames;
    }

    static Json describe(Thread thread, StackTraceElement[] trace) {
        return Json.record("stack").put("name", thread.getName()).put("id", thread.getId())
                .put("state", thread.getState().name()).put("daemon", thread.isDaemon())
                .put("frames", frames(trace));
    }

    static void record() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        List<Long> deadlocked = new ArrayList<>();
        for (long id : threads.findDeadlockedThreads()) {
            deadlocked.add(id);
        }
        for (Thread thread : started) {
            ThreadInfo info = threads.getThreadInfo(new long[] {thread.getId()}, true, false)[0];
            List<Json> held = new ArrayList<>();
            for (MonitorInfo monitor : info.getLockedMonitors()) {
                held.add(new Json().put("class", monitor.getClassName())
                        .put("depth", monitor.getLockedStackDepth()));
            }
            LockInfo awaited = info.getLockInfo();
            describe(thread, info.getStackTrace()).put("held", held)
                    .put("awaits", awaited == null ? null : awaited.getClassName())
                    .put("owner", info.getLockOwnerName())
                    .put("deadlocked", deadlocked.contains(thread.getId())).write();
        }
        for (Thread thread : virtuals) {
            describe(thread, thread.getStackTrace()).put("virtual", true).write();
        }
    }

    public static void main(String[] args) throws Exception {
        Vm.pid();
        Thread self = Thread.currentThread();
        for (int i = 0; i < WARM_UP; i++) {
            lockOuter(self);
            takeStep(self);
            recurse(3, self, 1, 2, 3, 4, 5, 6);
        }
        startDeadlocks();
        startWaiters();
        if (feature() >= 21) {
            startVirtuals();
        }
        record();
        Vm.dump(0);
    }
}
