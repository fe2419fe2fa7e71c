/**
 * Objects that only C2 frames hold. C2 keeps such an object in the frame pointer's register, so it
 * lies where the callee has saved that register. Needs -Xbatch, and the compile commands that
 * check_saved_registers in tests/cli/heap.bash gives.
 */
final class InRegister {
    static final class OverInterpreted {
        int value;
    }

    static final class OverCompiled {
        int value;
    }

    static OverInterpreted first;
    static OverCompiled second;
    static int last;

    static int holdOverInterpreted(int round) {
        OverInterpreted held = first;
        interpreted(round, 1, 2);
        return held.value;
    }

    static void interpreted(int round, long a, long b) {
        holdOverCompiled(round);
    }

    static int holdOverCompiled(int round) {
        OverCompiled held = second;
        compiled(round);
        return held.value;
    }

    static void compiled(int round) {
        finish(round);
    }

    static void finish(int round) {
        if (round == last) {
            first = null;
            second = null;
            Vm.dump(0);
        }
    }

    static void create() {
        first = new OverInterpreted();
        second = new OverCompiled();
        last = 20_000;
    }

    public static void main(String[] args) {
        Vm.pid();
        create();
        for (int round = 0; ; round++) {
            holdOverInterpreted(round);
        }
    }
}
