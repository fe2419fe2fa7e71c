import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Random;
import java.util.function.LongSupplier;
import javax.management.ObjectName;

/**
 * Replaces compiled code again and again, and prints a time at which each version ran. The first
 * versions wait for the VM's reports, so that what an agent can know of them does not depend on
 * timing. The others follow as fast as the VM can go.
 *
 * <p>With -Dsilent=true each version outlives one collection, and is freed by another that fires no
 * JVMTI event. -Dlate=true needs slow_agent.c, which then delays the reports of freed code.
 */
public final class Churn {
    private static final int PACED_VERSIONS = 20;
    private static final int RACING_VERSIONS = 200;
    private static final int RACING_DELAY_MS = 25;
    private static final boolean LATE = Boolean.getBoolean("late");
    private static final boolean SILENT = Boolean.getBoolean("silent");

    public static final class Version implements LongSupplier {
        @Override
        public long getAsLong() {
            return now();
        }

        /** -Xcomp compiles it as the call above is linked. */
        private static long now() {
            return System.nanoTime();
        }
    }

    /** Defines the class itself, so that it can be unloaded. */
    private static final class Loader extends URLClassLoader {
        Loader() {
            super(new URL[] {Churn.class.getProtectionDomain().getCodeSource().getLocation()});
        }

        long run() throws ReflectiveOperationException {
            LongSupplier version =
                    (LongSupplier) findClass("Churn$Version").getConstructor().newInstance();
            if (SILENT) {
                version.getAsLong();
                System.gc();
            }
            return version.getAsLong();
        }
    }

    private static void collectForHistogram() throws Exception {
        ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        "gcClassHistogram",
                        new Object[] {new String[0]},
                        new String[] {String[].class.getName()});
    }

    private static void collect() throws Exception {
        if (SILENT) {
            collectForHistogram();
        } else {
            System.gc();
        }
    }

    /** Lets go the report that slow_agent.c holds, and has it delay each later one by this much. */
    private static native void setDelay(int milliseconds);

    private static void delayReports(int milliseconds) {
        if (LATE) {
            setDelay(milliseconds);
        }
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < PACED_VERSIONS; i++) {
            System.out.println(new Loader().run());
            delayReports(0);
            Vm.awaitQuiet(0);
            // Every fourth version is reported as freed only once the next has run.
            delayReports(i % 4 == 0 ? Integer.MAX_VALUE : 0);
            collect();
            Vm.awaitQuiet(0);
        }
        delayReports(RACING_DELAY_MS);
        Random random = new Random(Long.getLong("seed", 1));
        for (int i = 0; i < RACING_VERSIONS; i++) {
            System.out.println(new Loader().run());
            Thread.sleep(random.nextInt(3) * 10);
            collect();
        }
    }
}
