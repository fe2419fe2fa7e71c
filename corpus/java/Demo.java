/** The quickstart's program: a few accounts, a hot loop, and four addresses worth looking up. */
public final class Demo {
    static final class Account {
        int id;
        long balance;
        String owner;
    }

    static final Account[] ACCOUNTS = new Account[10_000];
    static long transfers;

    static void audit() {
        transfers += Vm.pauses() >= 0 ? 1 : 0;
    }

    static void deposit(Account account, long amount) {
        account.balance += amount;
        audit();
    }

    static void transfer(int from, int to) {
        ACCOUNTS[from].balance -= 10;
        deposit(ACCOUNTS[to], 10);
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < ACCOUNTS.length; i++) {
            ACCOUNTS[i] = new Account();
            ACCOUNTS[i].id = i;
        }
        // Compilation runs in the background, so wait for it between the rounds.
        for (int round = 0; round < 30; round++) {
            for (int i = 1; i < ACCOUNTS.length; i++) {
                transfer(i - 1, i);
            }
            Vm.awaitQuiet(0);
        }
        System.gc();

        long balance = Vm.UNSAFE.objectFieldOffset(Account.class.getDeclaredField("balance"));
        long element = Vm.UNSAFE.arrayBaseOffset(Account[].class)
                + 42L * Vm.UNSAFE.arrayIndexScale(Account[].class);
        long counter = Vm.UNSAFE.staticFieldOffset(Demo.class.getDeclaredField("transfers"));
        long pc = Vm.deepestPc(Demo.class.getDeclaredMethod("transfer", int.class, int.class));
        Json.point("a field", Vm.addressOf(ACCOUNTS[7]) + balance).write();
        Json.point("an array element", Vm.addressOf(ACCOUNTS) + element).write();
        Json.point("a static field", Vm.addressOf(Demo.class) + counter).write();
        Json.point("a pc in inlined code", pc).write();
        Vm.dump(0);
    }
}
