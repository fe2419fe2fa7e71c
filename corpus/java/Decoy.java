import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/**
 * A running thread has a number that equals the address of a node in the middle of a list. With an
 * argument, the VM's flag of that name has the number instead.
 */
public final class Decoy {
    static final class Node {
        Node next;
    }

    static Node first;
    static volatile long number;
    static volatile boolean spinning;

    static void build() {
        for (int i = 0; i < 1000; i++) {
            Node node = new Node();
            node.next = first;
            first = node;
            number = i == 500 ? Vm.addressOf(node) : number;
        }
    }

    static void spin() {
        for (long copy = number; copy == number; ) {
            spinning = true;
        }
    }

    public static void main(String[] args) {
        if (args.length > 0) {
            HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            build();
            vm.setVMOption(args[0], Long.toString(number));
            Vm.dump(0);
        }
        build();
        new Thread(Decoy::spin).start();
        while (!spinning) {
            Thread.yield();
        }
        Vm.dumpWhileBusy();
    }
}
