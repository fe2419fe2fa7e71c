/** Fills 40 MB with items, and with arrays whose elements are copies of an item's bytes. */
public final class Lookalikes {
    static final class Item {
        long value;
    }

    static final int ROUNDS = 100;
    static final int ITEMS_PER_ROUND = 3000;
    static final Object[] KEPT = new Object[ROUNDS * (ITEMS_PER_ROUND + 1)];

    public static void main(String[] args) {
        Item model = new Item();
        long[] words = new long[(int) Vm.sizeOf(model) / 8];
        for (int i = 0; i < words.length; i++) {
            words[i] = Vm.UNSAFE.getLong(model, 8L * i);
        }
        int kept = 0;
        for (int round = 0; round < ROUNDS; round++) {
            long[] copies = new long[(round == ROUNDS / 2 ? 400_000 : 8000) * words.length];
            for (int i = 0; i < copies.length; i++) {
                copies[i] = words[i % words.length];
            }
            KEPT[kept++] = copies;
            for (int i = 0; i < ITEMS_PER_ROUND; i++) {
                KEPT[kept++] = new Item();
            }
        }
        Vm.dump(0);
    }
}
