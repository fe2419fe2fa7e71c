import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;

/**
 * Threads that never rest, in short calls, stubs, JNI, exceptions and locks. Each runs the method
 * that it is named after, from {@link #work}.
 */
public final class Running {
    private static final LongUnaryOperator[] OPERATORS = {x -> x + 1, x -> x * 3, x -> x ^ 5, x -> x - 7};
    private static final Object LOCK = new Object();

    static volatile Object garbage;
    static long total;

    static long recursion(long n) {
        return n < 2 ? n : recursion(n - 1) + recursion(n - 2);
    }

    static long interfaces(long n) {
        for (int i = 0; i < 1000; i++) {
            n = OPERATORS[i % OPERATORS.length].applyAsLong(n);
        }
        return n;
    }

    /** The tests keep this one from being compiled, so that its calls go through adapters. */
    static long interpreted(long n) {
        for (int i = 0; i < 100; i++) {
            n += recursion(2) + (long) Math.log(n + i);
        }
        return n;
    }

    static long collections(long n) {
        Map<String, List<Long>> map = new HashMap<>();
        for (long i = 0; i < n; i++) {
            map.computeIfAbsent("key" + i % 7, key -> new ArrayList<>()).add(i);
        }
        garbage = map.keySet().stream().sorted().collect(Collectors.joining(","));
        return map.size();
    }

    static long copies(long n) {
        long[] source = new long[2000];
        for (int i = 0; i < 100; i++) {
            System.arraycopy(source, 0, source, 1, source.length - 1);
        }
        return source[(int) n];
    }

    static long natives(long n) {
        Stacks.callBack(() -> total += System.nanoTime() + Vm.pauses());
        return n;
    }

    static long exceptions(long n) {
        try {
            return Long.parseLong("x" + n);
        } catch (NumberFormatException e) {
            return 0;
        }
    }

    static long monitors(long n) {
        synchronized (LOCK) {
            return recursion(n / 4);
        }
    }

    static void work(LongUnaryOperator task) {
        for (;;) {
            total += task.applyAsLong(20);
        }
    }

    static void start(String name, Runnable first, LongUnaryOperator task) {
        new Thread(() -> {
            first.run();
            work(task);
        }, "running " + name).start();
    }

    /** Each thread runs `first` before its work. */
    static void startAll(Runnable first) {
        start("recursion", first, Running::recursion);
        start("interfaces", first, Running::interfaces);
        start("interpreted", first, Running::interpreted);
        start("collections", first, Running::collections);
        start("copies", first, Running::copies);
        start("natives", first, Running::natives);
        start("exceptions", first, Running::exceptions);
        start("monitors", first, Running::monitors);
    }

    public static void main(String[] args) throws InterruptedException {
        Vm.pid();
        startAll(() -> {});
        Thread.sleep(200);
        Vm.dumpWhileBusy();
    }
}
