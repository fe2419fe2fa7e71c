import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * A random graph from the seed args[0]. The truth has the retained size and the dominator of each live
 * object, found by taking each away in turn. With args[1] = "plain" it has no soft or weak reference,
 * no garbage and no truth.
 */
public final class Retention {
    static class Node {
        Object a, b, c;
    }

    static final class Wide extends Node {
        long x, y;
    }

    static final class Top {
        final Object[] entries = new Object[4];
    }

    static final class OnlyInFrame {
        final byte[] bytes = new byte[100_000];
    }

    static final class Finalized {
        final byte[] bytes = new byte[200_000];

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            top = null;
        }
    }

    static final class Owner {
        final Finalized finalized = new Finalized();
    }

    static Top top = new Top();
    static Owner owner;

    static void build(Random random, boolean onlyStrong) {
        Node[] nodes = new Node[400];
        for (int i = 0; i < nodes.length; i++) {
            nodes[i] = random.nextBoolean() ? new Node() : new Wide();
        }
        for (int i = 1; i < nodes.length; i++) {
            Object link = nodes[i];
            int kind = onlyStrong ? 0 : random.nextInt(40);
            link = kind == 1 || kind == 2 ? new SoftReference<>(link) : kind == 3 ? new WeakReference<>(link) : link;
            Node parent = nodes[Math.max(0, i - 1 - random.nextInt(20))];
            if (parent.a == null) {
                parent.a = link;
            } else {
                parent.b = parent.b == null ? link : new Object[] {parent.b, link};
            }
            Node other = nodes[random.nextInt(nodes.length)];
            kind = random.nextInt(12);
            nodes[i].c = kind < 2 ? other : kind == 2 ? parent : kind == 3 && !onlyStrong ? new SoftReference<>(other)
                    : kind < 6 ? new int[random.nextInt(50)] : null;
        }
        for (int i = 0; i < top.entries.length; i++) {
            top.entries[i] = nodes[i * i * 10];
        }
    }

    static Object[] targets(Object object) {
        if (object instanceof Node) {
            return new Object[] {((Node) object).a, ((Node) object).b, ((Node) object).c};
        }
        if (object instanceof SoftReference) {
            return new Object[] {((Reference<?>) object).get()};
        }
        return object instanceof Top ? new Object[] {((Top) object).entries} : object instanceof Object[] ? (Object[]) object : new Object[0];
    }

    static Set<Object> newSet() {
        return Collections.newSetFromMap(new IdentityHashMap<>());
    }

    /** With `strong`, the set of strongly reachable objects, soft chains count where they lead to no such object. */
    static Set<Object> reach(Object without, Set<Object> strong) {
        Set<Object> seen = newSet();
        Deque<Object> pending = new ArrayDeque<>();
        if (top != without) {
            seen.add(top);
            pending.add(top);
        }
        while (!pending.isEmpty()) {
            Object holder = pending.remove();
            boolean isSoft = holder instanceof SoftReference || strong != null && !strong.contains(holder);
            for (Object target : targets(holder)) {
                if (target != null && target != without && (!isSoft || strong != null && !strong.contains(target)) && seen.add(target)) {
                    pending.add(target);
                }
            }
        }
        return seen;
    }

    static void writeTruth() {
        Set<Object> strong = reach(null, null), alive = reach(null, strong);
        Map<Object, Long> sizes = new IdentityHashMap<>(), retained = new IdentityHashMap<>();
        Map<Object, List<Object>> dominators = new IdentityHashMap<>();
        for (Object object : alive) {
            sizes.put(object, Vm.sizeOf(object));
            dominators.put(object, new ArrayList<>());
        }
        for (Object object : alive) {
            Set<Object> rest = reach(object, strong);
            for (Object lost : alive) {
                if (!rest.contains(lost)) {
                    retained.merge(object, sizes.get(lost), Long::sum);
                    dominators.get(lost).add(object);
                }
            }
        }
        for (Object object : alive) {
            List<Object> above = dominators.get(object);
            above.removeIf(each -> each == object);
            Json record = Json.record("node").address("object", Vm.addressOf(object)).put("class", object.getClass().getTypeName())
                    .put("size", sizes.get(object)).put("retained", retained.get(object))
                    .put("outermost", above.stream().noneMatch(each -> each.getClass() == object.getClass()));
            above.stream().min((a, b) -> Long.compare(retained.get(a), retained.get(b)))
                    .ifPresent(nearest -> record.address("dominator", Vm.addressOf(nearest)));
            record.write();
        }
    }

    public static void main(String[] args) throws Exception {
        Stacks.start("holder", () -> {
            OnlyInFrame held = new OnlyInFrame();
            while (held.bytes[0] == 0) {
                LockSupport.park();
            }
        });
        // A thread that has ended leaves no stale word in a frame.
        Thread builder = new Thread(() -> {
            owner = new Owner();
            build(new Random(Long.parseLong(args[0])), args.length > 1);
            if (args.length == 1) {
                writeTruth();
            }
        });
        builder.start();
        builder.join();
        if (args.length > 1) {
            System.gc();
        }
        Vm.dump(0);
    }
}
