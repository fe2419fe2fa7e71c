import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import javax.management.ObjectName;

/**
 * Classes that the VM may or may not unload, each with a Mark in a static field. It builds them all,
 * records which Marks are in GC.class_histogram, builds them again, and dumps before any collection.
 * So twice the recorded Marks are alive in the core, and one of each other kind is there but dead.
 */
public final class Unloading {
    static final class MarkDeadHidden {}
    static final class MarkHiddenWithInstance {}
    static final class MarkHiddenWithArray {}
    static final class MarkHiddenWithHandle {}
    static final class MarkRunningHidden {}
    static final class MarkStrongHidden {}
    static final class MarkStrongHiddenOfDeadLoader {}
    static final class MarkDeadHiddenOfLiveLoader {}
    static final class MarkDeadLoader {}
    static final class MarkLiveLoader {}
    static final class MarkLoaderWithLambda {}
    static final class MarkUsedByLiveLoader {}
    static final class MarkUsedByEmptyLoader {}
    static final class MarkUsedByDeadLoader {}
    static final class MarkSoft {}
    static final class MarkWeak {}
    static final class MarkPhantom {}

    /** Is defined anew for each Mark. */
    public static final class Holder {
        static final Object MARK = takeMark();

        public static void stay() {
            for (;;) {
                LockSupport.park();
            }
        }
    }

    /** Gives access to the loader that defines it. */
    public static final class Host {
        public static Object lookup() {
            return MethodHandles.lookup();
        }

        public static Object lambda() {
            return (Supplier<String>) () -> "";
        }
    }

    static final class Loader extends ClassLoader {
        /** Answers for Holder, as a bundle does in OSGi. No field keeps it alive. */
        Reference<ClassLoader> peer;

        Class<?> define(String name) throws Exception {
            byte[] bytes = Keepers.bytesOf(name);
            return Class.forName(defineClass(null, bytes, 0, bytes.length).getName(), true, this);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            return peer != null && name.equals(HOLDER) ? peer.get().loadClass(name) : super.loadClass(name, resolve);
        }
    }

    static final String HOLDER = "Unloading$Holder", HOST = "Unloading$Host";
    static final List<Object> KEPT = new ArrayList<>();
    static Object nextMark;

    public static Object takeMark() {
        Object mark = nextMark;
        nextMark = null;
        return mark;
    }

    static Class<?> hidden(Object mark, Class<?> host, boolean strong) throws Exception {
        nextMark = mark;
        byte[] bytes = Keepers.bytesOf(HOLDER);
        if (Stacks.feature() < 15) {
            Class<?> type = (Class<?>) Vm.UNSAFE.getClass()
                    .getMethod("defineAnonymousClass", Class.class, byte[].class, Object[].class)
                    .invoke(Vm.UNSAFE, host, bytes, null);
            type.getConstructor().newInstance();
            return type;
        }
        Class<?> option = Class.forName("java.lang.invoke.MethodHandles$Lookup$ClassOption");
        Object options = Array.newInstance(option, strong ? 1 : 0);
        if (strong) {
            Array.set(options, 0, option.getField("STRONG").get(null));
        }
        Method define = MethodHandles.Lookup.class.getMethod("defineHiddenClass", byte[].class, boolean.class, options.getClass());
        return ((MethodHandles.Lookup) define.invoke(host.getMethod("lookup").invoke(null), bytes, true, options)).lookupClass();
    }

    static Loader loader(Object mark) throws Exception {
        nextMark = mark;
        Loader loader = new Loader();
        loader.define(HOLDER);
        return loader;
    }

    static Loader userOf(Loader peer, boolean hasClass) throws Exception {
        Loader user = new Loader();
        user.peer = new WeakReference<>(peer);
        if (hasClass) {
            user.define(HOST);
        }
        Class.forName(HOLDER, false, user);
        return user;
    }

    static void buildHiddenClasses() throws Exception {
        Array.newInstance(hidden(new MarkDeadHidden(), Host.class, false), 1);
        KEPT.add(hidden(new MarkHiddenWithInstance(), Host.class, false).getConstructor().newInstance());
        // An older VM unloads an anonymous class under a live array of it, which corrupts the heap.
        KEPT.add(Stacks.feature() < 15 ? new MarkHiddenWithArray()
                : Array.newInstance(hidden(new MarkHiddenWithArray(), Host.class, false), 1, 0));
        KEPT.add(MethodHandles.lookup().unreflect(hidden(new MarkHiddenWithHandle(), Host.class, false).getMethod("stay")));
        Stacks.start("hidden", () -> hidden(new MarkRunningHidden(), Host.class, false).getMethod("stay").invoke(null));
        Vm.awaitQuiet(0);
        hidden(new MarkStrongHidden(), Host.class, true);
        hidden(new MarkStrongHiddenOfDeadLoader(), new Loader().define(HOST), true);
        Class<?> host = new Loader().define(HOST);
        KEPT.add(host);
        hidden(new MarkDeadHiddenOfLiveLoader(), host, false);
    }

    static void build() throws Exception {
        buildHiddenClasses();
        loader(new MarkDeadLoader()).define(HOST).getMethod("lambda").invoke(null);
        KEPT.add(loader(new MarkLiveLoader()));
        KEPT.add(loader(new MarkLoaderWithLambda()).define(HOST).getMethod("lambda").invoke(null));
        KEPT.add(userOf(loader(new MarkUsedByLiveLoader()), true));
        KEPT.add(userOf(loader(new MarkUsedByEmptyLoader()), false));
        userOf(loader(new MarkUsedByDeadLoader()), true);
        KEPT.add(new SoftReference<>(new MarkSoft()));
        KEPT.add(new WeakReference<>(new MarkWeak()));
        KEPT.add(new PhantomReference<>(new MarkPhantom(), new ReferenceQueue<>()));
    }

    /** A thread that has ended leaves no stale word in a frame. */
    static void buildInThread() throws Exception {
        Thread builder = new Thread(Stacks.unchecked(Unloading::build));
        builder.start();
        builder.join();
    }

    public static void main(String[] args) throws Exception {
        Vm.pid();
        buildInThread();
        String histogram = (String) ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcClassHistogram",
                new Object[] {null}, new String[] {String[].class.getName()});
        for (String line : histogram.split("\n")) {
            String[] cells = line.trim().split(" +");
            if (cells.length > 3 && cells[3].startsWith("Unloading$Mark")) {
                Json.record("kept").put("class", cells[3]).put("instances", Long.parseLong(cells[1])).write();
            }
        }
        buildInThread();
        Vm.dump(0);
    }
}
