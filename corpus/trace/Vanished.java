import java.net.URL;
import java.net.URLClassLoader;

/** For a core beside a sidecar: two compiled methods are freed, and a third takes one's place. */
public final class Vanished {
    public static final class Version implements Runnable {
        @Override
        public void run() {
            work();
        }

        /** -Xcomp compiles it as the call above is linked. */
        private static void work() {}
    }

    /** Defines the class itself, so that it can be unloaded. */
    private static final class Loader extends URLClassLoader {
        Loader() {
            super(new URL[] {Vanished.class.getProtectionDomain().getCodeSource().getLocation()});
        }

        Loader run() throws ReflectiveOperationException {
            ((Runnable) findClass("Vanished$Version").getConstructor().newInstance()).run();
            return this;
        }
    }

    private static Loader[] kept;

    public static void main(String[] args) throws Exception {
        kept = new Loader[] {new Loader().run(), new Loader().run()};
        // The VM keeps code until it has reported it.
        Vm.awaitQuiet(0);
        kept = null;
        System.gc();
        new Loader().run();
        Vm.dump(0);
    }
}
