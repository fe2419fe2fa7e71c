import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Paths;
import javax.management.ObjectName;

/** Leaves what `jcmd Thread.print` says in thread-dump.txt, after a collection has started the workers. */
public final class OwnThreads {
    public static void main(String[] args) throws Exception {
        System.gc();
        Object dump = ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"), "threadPrint",
                new Object[] {new String[0]}, new String[] {String[].class.getName()});
        Files.write(Paths.get("thread-dump.txt"), dump.toString().getBytes("UTF-8"));
        Vm.dump(0);
    }
}
