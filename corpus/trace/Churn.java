import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Random;
import java.util.function.LongSupplier;
import javax.management.ObjectName;

/**
 * Replaces compiled code as fast as the VM can, and prints a time at which each version ran. With
 * -Dsilent=true each outlives one collection, and is freed by another that fires no JVMTI event.
 */
public final class Churn {
    private static final int VERSIONS = 200;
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

    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        for (int i = 0; i < VERSIONS; i++) {
            System.out.println(new Loader().run());
            Thread.sleep(random.nextInt(3) * 10);
            if (SILENT) {
                collectForHistogram();
            } else {
                System.gc();
            }
        }
    }
}
