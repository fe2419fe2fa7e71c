import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;

/** The classes whose instances {@link Life} counts, and the ways in which it defines new ones. */
public final class LifeClasses {
    private static final int FIRST_WITH_HIDDEN_CLASSES = 15;

    /** In the name of a template, this stands for the number of each copy. */
    private static final String NUMBER = "00000";

    private static final String[] TEMPLATES = {"Slim", "Wide", "Linked"};

    private LifeClasses() {}

    public abstract static class Cell {
        public Cell next;

        /** A new instance of the same class. */
        public abstract Cell another();

        public long weight() {
            return 1;
        }

        /** Spares the verifier a search for the caller's class by name, which an anonymous class lacks. */
        protected static Cell asCell(Object cell) {
            return (Cell) cell;
        }
    }

    public static final class Plain extends Cell {
        int value;

        @Override
        public Cell another() {
            return new Plain();
        }
    }

    public static final class Loaded extends Cell {
        long value = 7;
        Object load = new byte[24];

        @Override
        public Cell another() {
            return new Loaded();
        }

        @Override
        public long weight() {
            return value;
        }
    }

    /** Lives on the thread that works while the core is taken, so nobody knows how many there are. */
    public static final class Uncounted extends Cell {
        @Override
        public Cell another() {
            return new Uncounted();
        }
    }

    public static final class Slim00000 extends Cell {
        @Override
        public Cell another() {
            return asCell(new Slim00000());
        }
    }

    public static final class Wide00000 extends Cell {
        static long[] table = new long[10];
        long first, second, third, fourth, fifth;

        @Override
        public Cell another() {
            return asCell(new Wide00000());
        }

        @Override
        public long weight() {
            return first + table.length;
        }
    }

    public static final class Linked00000 extends Cell {
        Object self = this;
        Object text = new char[5];

        @Override
        public Cell another() {
            return asCell(new Linked00000());
        }
    }

    private static final class Loader extends ClassLoader {
        Class<?> define(byte[] classFile) {
            return defineClass(null, classFile, 0, classFile.length);
        }
    }

    /** A copy of one of the templates under a name of its own, so that no two classes share one. */
    static byte[] classFile(int number) throws Exception {
        String template = "LifeClasses$" + TEMPLATES[number % TEMPLATES.length] + NUMBER;
        String text = new String(Keepers.bytesOf(template), StandardCharsets.ISO_8859_1);
        String digits = Integer.toString(100_000 + number).substring(1);
        return text.replace(NUMBER, digits).getBytes(StandardCharsets.ISO_8859_1);
    }

    static Class<?> defineInNewLoader(byte[] classFile) {
        return new Loader().define(classFile);
    }

    /** The class can be unloaded although its loader cannot. */
    static Class<?> defineHidden(byte[] classFile) throws ReflectiveOperationException {
        if (Stacks.feature() < FIRST_WITH_HIDDEN_CLASSES) {
            return (Class<?>) Vm.UNSAFE.getClass()
                    .getMethod("defineAnonymousClass", Class.class, byte[].class, Object[].class)
                    .invoke(Vm.UNSAFE, LifeClasses.class, classFile, null);
        }
        Object options = Array.newInstance(Class.forName("java.lang.invoke.MethodHandles$Lookup$ClassOption"), 0);
        Object lookup = MethodHandles.Lookup.class
                .getMethod("defineHiddenClass", byte[].class, boolean.class, options.getClass())
                .invoke(MethodHandles.lookup(), classFile, true, options);
        return ((MethodHandles.Lookup) lookup).lookupClass();
    }

    /** The class stays for good, perhaps in the memory of one that was unloaded. */
    static Class<?> defineInApplicationLoader(byte[] classFile) {
        return Vm.define(LifeClasses.class.getClassLoader(), classFile);
    }
}
