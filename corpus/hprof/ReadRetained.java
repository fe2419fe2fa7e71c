import java.io.File;
import java.util.List;
import org.graalvm.visualvm.lib.jfluid.heap.Heap;
import org.graalvm.visualvm.lib.jfluid.heap.HeapFactory;
import org.graalvm.visualvm.lib.jfluid.heap.Instance;
import org.graalvm.visualvm.lib.jfluid.heap.JavaClass;

/**
 * Has VisualVM's heap library compute the retained sizes of a dump. Prints JSON for the largest object,
 * and for each class named after the file and its instances.
 */
public final class ReadRetained {
    static void print(Instance instance) {
        System.out.printf("{\"object\":\"0x%x\",\"class\":\"%s\",\"size\":%d,\"retained\":%d}%n", instance.getInstanceId(),
                instance.getJavaClass().getName(), instance.getSize(), instance.getRetainedSize());
    }

    public static void main(String[] args) throws Exception {
        Heap heap = HeapFactory.createHeap(new File(args[0]));
        print(heap.getBiggestObjectsByRetainedSize(1).get(0));
        for (String name : List.of(args).subList(1, args.length)) {
            JavaClass type = heap.getJavaClassByName(name);
            System.out.printf("{\"class\":\"%s\",\"retained\":%d}%n", name, type.getRetainedSizeByClass());
            type.getInstances().forEach(ReadRetained::print);
        }
    }
}
