import java.io.RandomAccessFile;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Inflater;
import javax.management.ObjectName;

/**
 * Memory outside the Java heap, with what mallinfo2, the buffer pools and native memory tracking say
 * of it. The arguments are a leak (none, direct, unsafe, inflater, threads) and its size in MiB.
 */
public class Native {
    static final int MIB = 1 << 20;
    static final List<Object> kept = new ArrayList<>();

    static native long malloc(long size);

    static native long addressOf(ByteBuffer buffer);

    static native ByteBuffer wrap(long address, long size);

    /** Maps a page after the break, so that the main arena must grow elsewhere. */
    static native void blockBreak();

    /** Faults with the address in a register. */
    static native void crashHolding(long address);

    /** Records chunks in every state, then malloc's own totals, and stops the process. */
    static native void recordMallocAndStop();

    public static void main(String[] args) throws Exception {
        Vm.pid(); // loads the native methods
        if (Boolean.getBoolean("block.break")) {
            blockBreak();
        }
        leak(args.length > 0 ? args[0] : "none", args.length > 1 ? Long.parseLong(args[1]) * MIB : 0);
        List<BufferPoolMXBean> pools = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class);
        trackingSummary(); // loads its classes, so that the second call changes little

        ByteBuffer small = ByteBuffer.allocateDirect(1000);
        ByteBuffer large = ByteBuffer.allocateDirect(3 * MIB);
        ByteBuffer mapped;
        try (RandomAccessFile file = new RandomAccessFile("mapped.bin", "rw")) {
            mapped = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 100, 50_000);
        }
        ByteBuffer wrapped = wrap(malloc(5000), 5000);
        kept.add(new Object[] {small, large, mapped, wrapped, large.slice(), large.duplicate(),
            large.asLongBuffer(), small.asReadOnlyBuffer(), mapped.slice()});
        ByteBuffer.allocateDirect(7777); // is collected and cleaned
        System.gc();
        Vm.awaitQuiet(0);
        ByteBuffer.allocateDirect(4444); // is dead, and not cleaned

        Files.write(Paths.get("tracking.txt"), trackingSummary().getBytes("UTF-8"));
        for (BufferPoolMXBean pool : pools) {
            Json.record("buffer_pool").put("name", pool.getName()).put("count", pool.getCount())
                    .put("capacity", pool.getTotalCapacity()).write();
        }
        expect("direct_buffer", small, 0, "exact");
        expect("direct_buffer", small, 999, "exact");
        expect("direct_buffer", large, 2 * MIB + 5, "exact");
        expect("file", mapped, 40_000, "exact");
        expect("direct_buffer", wrapped, 17, "approximate");
        Vm.awaitQuiet(0);
        if (Boolean.getBoolean("crash")) {
            crashHolding(addressOf(small) + 24);
        }
        recordMallocAndStop();
    }

    static void expect(String what, ByteBuffer buffer, int index, String status) {
        Json.kind("native").put("what", what).put("status", status).put("class", buffer.getClass().getName())
                .address("object", Vm.addressOf(buffer)).put("index", index).put("size", buffer.capacity())
                .expectAt("buffer", addressOf(buffer) + index);
    }

    static void leak(String kind, long bytes) throws Exception {
        for (long done = 0; done < bytes; ) {
            if (kind.equals("direct")) {
                kept.add(ByteBuffer.allocateDirect(64 << 10));
                done += 64 << 10;
            } else if (kind.equals("unsafe")) {
                Vm.UNSAFE.setMemory(Vm.UNSAFE.allocateMemory(4000), 4000, (byte) 1);
                done += 4000;
            } else if (kind.equals("inflater")) {
                kept.add(new Inflater());
                done += 7000;
            } else {
                Thread thread = new Thread(null, Vm::park, "idle", MIB);
                thread.setDaemon(true);
                thread.start();
                done += MIB;
            }
        }
    }

    /** What jcmd VM.native_memory prints. */
    static String trackingSummary() throws Exception {
        if (!ManagementFactory.getRuntimeMXBean().getInputArguments().toString().contains("NativeMemoryTracking")) {
            return "";
        }
        return (String) ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"), "vmNativeMemory",
                new Object[] {new String[] {"summary"}}, new String[] {String[].class.getName()});
    }
}
