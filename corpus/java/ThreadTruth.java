import java.io.File;

/** Records the stack, JavaThread and TLAB of a parked thread, and the filler that an ended one left. */
final class ThreadTruth extends Thread {
    private static final long EETOP = eetopOffset();
    private static final long TLAB = VmStructs.offset("Thread::_tlab");
    private static final long TOP = TLAB + VmStructs.offset("ThreadLocalAllocBuffer::_top");
    private static final long END = TLAB + VmStructs.offset("ThreadLocalAllocBuffer::_end");

    private final boolean parks;
    private volatile int tid;
    private volatile long stack;
    private volatile long javaThread;
    private volatile long top;
    private volatile long end;
    private volatile Object newest;

    private ThreadTruth(String name, boolean parks) {
        super(name);
        this.parks = parks;
        setDaemon(true);
    }

    static void record() throws InterruptedException {
        Json.kind("stack").put("thread", "main").put("tid", Vm.tid())
                .expectAt("main stack", Vm.stackAddress());
        new ThreadTruth("ended", false).recordFiller();
        // Strings hold the first name in Latin-1 and the second in UTF-16.
        new ThreadTruth("park\u00e9d", true).recordParked();
        new ThreadTruth("parked-\u4e16\u754c", true).recordParked();
    }

    @Override
    public void run() {
        tid = Vm.tid();
        stack = Vm.stackAddress();
        javaThread = Vm.UNSAFE.getLong(this, EETOP);
        do {
            newest = new Specimens.Pair();
            top = Vm.UNSAFE.getLong(javaThread + TOP);
            end = Vm.UNSAFE.getLong(javaThread + END);
        } while (end - top < 1024);
        if (parks) {
            Vm.park();
        }
    }

    private void recordFiller() throws InterruptedException {
        start();
        join();
        // The TLAB is retired after join() has returned.
        while (new File("/proc/self/task/" + tid).exists()) {
            Thread.sleep(1);
        }
        Json.record("filler").address("address", (top + end) / 2).write();
    }

    private void recordParked() throws InterruptedException {
        int parked = Vm.parkedThreads();
        start();
        while (Vm.parkedThreads() == parked) {
            Thread.sleep(1);
        }
        // Linking Vm.park() runs Java code, which may allocate.
        top = Vm.UNSAFE.getLong(javaThread + TOP);
        end = Vm.UNSAFE.getLong(javaThread + END);

        owned("stack").expectAt("stack", stack);
        structure(0).expectAt("JavaThread", javaThread);
        structure(TOP).put("field", "_tlab._top").expectAt("TLAB field", javaThread + TOP);
        Json.kind("object").address("object", Vm.addressOf(newest))
                .expectAt("object in an open TLAB", Vm.addressOf(newest) + Vm.sizeOf(newest) - 1);
        for (long address : new long[] {top, (top + end) / 2, hasReserve() ? end : end - 1}) {
            owned("heap").put("what", "tlab").expectAt("open TLAB", address);
        }
    }

    /** Whether a TLAB goes on past its end. From JDK 27 it keeps no room there for prefetching. */
    private static boolean hasReserve() {
        return VmStructs.has("ThreadLocalAllocBuffer::_reserve_for_allocation_prefetch")
                || VmStructs.has("Abstract_VM_Version::_reserve_for_allocation_prefetch")
                || Vm.UNSAFE.getLong(VmStructs.offset("CollectedHeap::_lab_alignment_reserve")) > 0;
    }

    private Json owned(String kind) {
        return Json.kind(kind).put("thread", getName()).put("tid", tid);
    }

    private Json structure(long offset) {
        return owned("metadata").put("what", "java_thread").address("start", javaThread)
                .put("offset", offset);
    }

    private static long eetopOffset() {
        try {
            return Vm.UNSAFE.objectFieldOffset(Thread.class.getDeclaredField("eetop"));
        } catch (NoSuchFieldException e) {
            throw new AssertionError(e);
        }
    }
}
