import java.io.RandomAccessFile;
import java.nio.Buffer;
import java.nio.channels.FileChannel;

/**
 * Brings the JVM down, at the place that its argument names. A file "thread-name" names its thread.
 * See crash_core in tests/cli/stacks.bash for the options that each needs.
 */
public final class Crash {
    private static final long BAD_ADDRESS = 16;
    private static final int WARM_UP = 30_000;

    static final class Link {
        Link next;
        long value;
    }

    static Link kept;

    static native int readField(long address);

    static native int recurseForever();

    static native void callNull();

    static native void freeTwice();

    static native void runIllegalInstruction();

    static native void faultInHandlerSoon();

    /** HotSpot records what is inlined at calls and safepoints only, so one has to follow. */
    static void inner(long address) {
        Vm.UNSAFE.putLong(address, 1);
        Vm.pauses();
    }

    static void middle(long address) {
        inner(address);
    }

    static void outer(long address) {
        middle(address);
    }

    static void copy(long from, long to) {
        Vm.UNSAFE.copyMemory(from, to, 256);
    }

    static void spin() {
        for (Link link = new Link(); ; ) {
            link.value++;
        }
    }

    static long follow(Link link) {
        return link.next.value;
    }

    /** Needs -XX:-UseCompressedOops. */
    static Link wildLink() throws NoSuchFieldException {
        Link link = new Link();
        Vm.UNSAFE.putLong(link, Vm.UNSAFE.objectFieldOffset(Link.class.getDeclaredField("next")), 0x123456789000L);
        return link;
    }

    static long addressInTruncatedFile() throws Exception {
        RandomAccessFile file = new RandomAccessFile("mapped.bin", "rw");
        Buffer page = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 4096);
        file.setLength(0);
        return Vm.UNSAFE.getLong(page, Vm.UNSAFE.objectFieldOffset(Buffer.class.getDeclaredField("address")));
    }

    public static void main(String[] args) throws Exception {
        long good = Vm.UNSAFE.allocateMemory(512);
        String place = args[0];
        if (new java.io.File("thread-name").exists()) {
            Thread.currentThread().setName(new RandomAccessFile("thread-name", "r").readLine());
        }
        for (int i = 0; i < WARM_UP && place.matches("compiled|stub"); i++) {
            outer(good);
            copy(good, good + 256);
        }
        switch (place) {
            case "compiled":
            case "vm":
                outer(BAD_ADDRESS);
                break;
            case "interpreter":
                follow(wildLink());
                break;
            case "stub":
                copy(BAD_ADDRESS, good);
                break;
            case "jni":
                readField(0);
                break;
            case "upcall":
                Stacks.callBack(() -> readField(0));
                break;
            case "free":
                Vm.UNSAFE.freeMemory(BAD_ADDRESS * 4);
                break;
            case "twice":
                freeTwice();
                break;
            case "truncated":
                readField(addressInTruncatedFile());
                break;
            case "collector":
                kept = wildLink();
                System.gc();
                break;
            case "heap":
                for (Link last = kept = new Link(); ; last = last.next) {
                    last.next = new Link();
                }
            case "signal":
                Runtime.getRuntime().exec(new String[] {"sh", "-c", "kill -SEGV $PPID"});
                Thread.sleep(60_000);
                break;
            case "overflow":
                recurseForever();
                break;
            case "null":
                callNull();
                break;
            case "illegal":
                runIllegalInstruction();
                break;
            case "handler":
                faultInHandlerSoon();
                spin();
                break;
            default:
                throw new IllegalArgumentException("unknown place " + place);
        }
    }
}
