import java.util.Random;

/** Fills the heap with args[0] small objects whose references lead anywhere, so that no cache helps to follow them. */
public final class Tangle {
    static class Node {
        Node next, other;
    }

    static final class Wide extends Node {
        long id;
    }

    static final Node[] CHAINS = new Node[4096];

    /** Every node is in one chain, in a random order, and also names any other. */
    static void build(int count) {
        Random random = new Random(1);
        Node[] nodes = new Node[count];
        for (int i = 0; i < count; i++) {
            int place = random.nextInt(i + 1);
            nodes[i] = nodes[place];
            nodes[place] = random.nextBoolean() ? new Node() : new Wide();
        }
        for (int i = 0; i < count; i++) {
            int chain = (int) ((long) i * CHAINS.length / count);
            nodes[i].next = CHAINS[chain];
            nodes[i].other = nodes[random.nextInt(count)];
            CHAINS[chain] = nodes[i];
        }
    }

    public static void main(String[] args) {
        build(Integer.parseInt(args[0]));
        Vm.dump(0);
    }
}
