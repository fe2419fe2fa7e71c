/** Spends about a second in mix(), inlined into round(). With an argument it then stops itself, and goes on. */
public final class Spin {
    static final int ROUNDS = 2_000_000;
    static volatile long result;

    static long mix(long value) {
        return value / (value % 1000 + 1001) + value * 31;
    }

    static long round(long value) {
        for (int i = 0; i < 50; i++) {
            value = mix(value);
        }
        return value;
    }

    public static void main(String[] args) throws Exception {
        long value = 1;
        for (int i = 0; i < ROUNDS; i++) {
            value = round(value);
        }
        result = value;
        if (args.length > 0) {
            Runtime.getRuntime().exec(new String[] {"sh", "-c", "kill -STOP $PPID"});
        }
        while (args.length > 0) {
            value = round(value);
        }
    }
}
