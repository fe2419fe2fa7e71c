import java.io.File;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;
import java.util.concurrent.FutureTask;
import javax.management.ObjectName;

/**
 * Loads a plugin again and again, and never removes its listener. The argument is the number of
 * times; without it the program goes on until metaspace is full, so set -XX:MaxMetaspaceSize.
 * With -Dgenerated=N the application's own loader also gets N numbered classes, and with
 * -Dlinked=true the listeners are in a linked list.
 */
public final class LoaderLeak {
    private static final String[] PLUGIN_CLASSES = {"LoaderLeak$Plugin", "LoaderLeak$Settings"};
    private static final int PLUGINS_WITH_LAMBDAS = 3;

    static final List<Runnable> listeners = Boolean.getBoolean("linked") ? new LinkedList<>() : new ArrayList<>();
    static ClassLoader named;

    private static final byte[][] classFiles = new byte[PLUGIN_CLASSES.length][];
    private static final List<MemoryPoolMXBean> pools = ManagementFactory.getMemoryPoolMXBeans();

    private LoaderLeak() {}

    public static final class Settings {
        long timeout;
    }

    public static final class Plugin implements Runnable {
        final Settings[] settings = {new Settings()};
        Runnable task;

        @Override
        public void run() {
            task = () -> settings[0].timeout++;
        }
    }

    static final class PluginLoader extends ClassLoader {
        Runnable load() throws ReflectiveOperationException {
            for (byte[] classFile : classFiles) {
                defineClass(null, classFile, 0, classFile.length);
            }
            return (Runnable) loadClass(PLUGIN_CLASSES[0]).getConstructor().newInstance();
        }
    }

    /** Is a parent, and is never asked for a class. */
    static final class IdleLoader extends ClassLoader {}

    public static void main(String[] args) throws Exception {
        URL folder = LoaderLeak.class.getProtectionDomain().getCodeSource().getLocation();
        for (int i = 0; i < classFiles.length; i++) {
            classFiles[i] = Files.readAllBytes(new File(new File(folder.toURI()), PLUGIN_CLASSES[i] + ".class").toPath());
        }
        named = newNamedLoader(folder, Boolean.getBoolean("hostile") ? "=1+2\033[0m password=hunter2" : "reports");
        for (int i = 0; i < Integer.getInteger("generated", 0); i++) {
            // The same length keeps the class file valid.
            String numbered = new String(classFiles[1], "ISO-8859-1").replace("Settings", String.format("Gen%05d", i));
            Vm.define(LoaderLeak.class.getClassLoader(), numbered.getBytes("ISO-8859-1"));
        }
        // Once metaspace is full, the code that tells the truth could not be loaded.
        for (int i = 0; i < 20; i++) {
            describeVm();
        }
        Json.record("start").put("pid", Vm.pid()).write();

        int wanted = args.length > 0 ? Integer.parseInt(args[0]) : Integer.MAX_VALUE;
        String error = null;
        try {
            while (listeners.size() < wanted) {
                Runnable plugin = new PluginLoader().load();
                if (listeners.size() < PLUGINS_WITH_LAMBDAS) {
                    plugin.run();
                }
                listeners.add(plugin);
            }
        } catch (OutOfMemoryError full) {
            error = full.getMessage();
        }
        System.gc();
        Json leak = Json.record("leak").put("plugins", listeners.size()).put("error", error);
        // With metaspace full, a collection may move the objects at any time.
        if (error == null) {
            leak.put("dropped", loadAndDrop()).address("named", Vm.addressOf(named))
                    .address("idle", Vm.addressOf(named.getParent()))
                    .address("first", Vm.addressOf(listeners.get(0).getClass().getClassLoader()));
        }
        leak.write();
        Vm.awaitQuiet(0);
        for (Json fact : describeVm()) {
            fact.write();
        }
        Vm.dump(0);
    }

    /** A loader has a name from JDK 9 on. */
    private static ClassLoader newNamedLoader(URL folder, String name) throws Exception {
        URL[] path = {folder};
        ClassLoader loader;
        try {
            loader = URLClassLoader.class.getConstructor(String.class, URL[].class, ClassLoader.class)
                    .newInstance(name, path, new IdleLoader());
        } catch (NoSuchMethodException jdk8) {
            loader = new URLClassLoader(path, new IdleLoader());
        }
        Vm.define(loader, classFiles[1]);
        return loader;
    }

    /** In a thread that ends, and as text, so that no word of a frame names the loader. */
    private static String loadAndDrop() throws Exception {
        FutureTask<String> task = new FutureTask<>(
                () -> "0x" + Long.toHexString(Vm.addressOf(new PluginLoader().load().getClass().getClassLoader())));
        Thread thread = new Thread(task);
        thread.start();
        thread.join();
        return task.get();
    }

    /** The rows of jcmd's VM.classloader_stats, and the memory pools. */
    private static List<Json> describeVm() throws Exception {
        String table = (String) ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"), "vmClassloaderStats", null, null);
        List<Json> facts = new ArrayList<>();
        facts.add(Json.record("classloader_stats").put("table", table.replace('\n', '|')));
        for (MemoryPoolMXBean pool : pools) {
            if (pool.getType() == MemoryType.NON_HEAP) {
                MemoryUsage usage = pool.getUsage();
                facts.add(Json.record("pool").put("name", pool.getName()).put("used", usage.getUsed())
                        .put("committed", usage.getCommitted()).put("max", usage.getMax()));
            }
        }
        return facts;
    }
}
