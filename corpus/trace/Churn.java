import java.net.URL;
import java.net.URLClassLoader;
import java.util.Random;
import java.util.function.LongSupplier;

/** Replaces compiled code as fast as the VM can, and prints a time at which each version ran. */
public final class Churn {
    private static final int VERSIONS = 200;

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
            Object version = findClass("Churn$Version").getConstructor().newInstance();
            return ((LongSupplier) version).getAsLong();
        }
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        for (int i = 0; i < VERSIONS; i++) {
            System.out.println(new Loader().run());
            Thread.sleep(random.nextInt(3) * 10);
            System.gc();
        }
    }
}
