import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.function.Consumer;

/** Compiled code that writes 11 times and is unloaded, then other code that writes 22 times. */
public final class Reuse {
    public static final class Cell {
        public volatile long count;
    }

    public static final class First implements Consumer<Cell> {
        @Override
        public void accept(Cell cell) {
            for (int i = 0; i < 11; i++) {
                cell.count = i;
            }
        }
    }

    public static final class Second implements Consumer<Cell> {
        @Override
        public void accept(Cell cell) {
            for (int i = 0; i < 22; i++) {
                cell.count = i;
            }
        }
    }

    /** Up to JDK 19, it takes further compilations to make the sweeper free code. */
    public static final class Idle implements Consumer<Cell> {
        @Override
        public void accept(Cell cell) {}
    }

    /** Defines one class itself, so that it can be unloaded. */
    private static final class Loader extends URLClassLoader {
        Loader() {
            super(new URL[] {Reuse.class.getProtectionDomain().getCodeSource().getLocation()});
        }

        @SuppressWarnings("unchecked")
        void run(String name, Cell cell) throws ReflectiveOperationException {
            ((Consumer<Cell>) findClass(name).getConstructor().newInstance()).accept(cell);
        }
    }

    public static void main(String[] args) throws Exception {
        Cell cell = new Cell();
        String[] names = ("First," + System.getProperty("between", "") + "Second").split(",");
        // Up to JDK 19, the VM frees code in steps.
        int collections = Stacks.feature() < 20 ? 3 : 1;
        Vm.awaitQuiet(0); // links the method before the trace starts
        new File("go").createNewFile();
        for (String name : names) {
            new Loader().run("Reuse$".concat(name), cell);
            for (int i = 0; i < collections; i++) {
                Vm.awaitQuiet(0); // another thread reports the code, and the VM keeps it until then
                System.gc();
            }
            Vm.awaitQuiet(0);
        }
    }
}
