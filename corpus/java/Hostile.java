import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/**
 * A class, its field, its source file and a thread whose names would act as markup, as a formula
 * and as a terminal's escape. With an argument, they are also the names of a leak suspect.
 */
public final class Hostile extends ClassLoader {
    /** Without . ; [ and /, which the JVM forbids in the names of classes and fields. */
    static final String NAME = "=1+2<!--<script><img src=x onerror=hit=1>\"'\033]0\007";
    static final String TEXT = "@SUM(1)</script><script>hit=1</script>\033[2J";
    static Object kept;

    static byte[] classFile() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream file = new DataOutputStream(bytes);
        file.writeInt(0xcafebabe);
        file.writeInt(52);
        String[] texts = {NAME, "java/lang/Object", "Ljava/lang/Object;", "SourceFile", TEXT};
        file.writeShort(texts.length + 3);
        for (String text : texts) {
            file.writeByte(1);
            file.writeUTF(text);
        }
        for (int name = 1; name <= 2; name++) {
            file.writeByte(7);
            file.writeShort(name);
        }
        int[] head = {0x21, 6, 7, 0}, fields = {1, 1, 1, 3, 0}, methods = {0}, source = {1, 4, 0, 2, 5};
        for (int[] part : new int[][] {head, fields, methods, source}) {
            for (int value : part) {
                file.writeShort(value);
            }
        }
        return bytes.toByteArray();
    }

    /** An instance whose field holds many others. */
    static Object leak(Class<?> type) throws Exception {
        Object[] many = new Object[3000];
        for (int i = 0; i < many.length; i++) {
            many[i] = Vm.UNSAFE.allocateInstance(type);
            type.getFields()[0].set(many[i], new byte[1000]);
        }
        Object holder = Vm.UNSAFE.allocateInstance(type);
        type.getFields()[0].set(holder, many);
        return holder;
    }

    public static void main(String[] args) throws Exception {
        byte[] file = classFile();
        Class<?> type = new Hostile().defineClass(null, file, 0, file.length);
        kept = Vm.UNSAFE.allocateInstance(type);
        type.getFields()[0].set(kept, TEXT);
        Thread.currentThread().setName(TEXT);
        Object holder = args.length > 0 ? leak(type) : null;
        System.gc();
        Json.point("field", Vm.addressOf(kept) + Vm.UNSAFE.objectFieldOffset(type.getFields()[0])).write();
        Json.point("tid", Vm.tid()).write();
        Vm.dump(0);
        System.out.println(holder != null);
    }
}
