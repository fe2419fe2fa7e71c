import java.util.ArrayList;
import java.util.List;

/** Unloads a class, and then keeps 200,000 items through as many collections as its argument says. */
public final class Lasting {
    static final class Item {
        long value;
    }

    static final class Doomed {}

    static final List<Item> ITEMS = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        java.net.URL[] path = {Lasting.class.getProtectionDomain().getCodeSource().getLocation()};
        new java.net.URLClassLoader(path, null).loadClass("Lasting$Doomed");
        for (int i = 0; i < 200_000; i++) {
            ITEMS.add(new Item());
        }
        for (int cycle = 0; cycle < Integer.parseInt(args[0]); cycle++) {
            System.gc();
        }
        Vm.dump(0);
    }
}
