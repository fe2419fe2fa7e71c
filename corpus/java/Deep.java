/** Stops at the bottom of as many frames as its argument says. */
public final class Deep {
    static void descend(int depth, Object held) {
        if (depth == 0) {
            Vm.dump(0);
        } else {
            descend(depth - 1, new Object());
        }
    }

    public static void main(String[] args) {
        descend(Integer.parseInt(args[0]), args);
    }
}
