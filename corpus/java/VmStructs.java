import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;

/** The running VM's table of its own C++ fields, for structures that no API points to. */
final class VmStructs {
    /** The offset of each field, or its address if it is static, by "Type::field". */
    private static final Map<String, Long> FIELDS = new HashMap<>();

    private static final Map<String, Long> SIZES = new HashMap<>();

    static {
        for (long entry = variable("Structs"); word(entry) != 0; entry += stride("Struct")) {
            String name = text(column(entry, "Struct", "TypeName"))
                    + "::" + text(column(entry, "Struct", "FieldName"));
            boolean isStatic = (int) column(entry, "Struct", "IsStatic") != 0;
            FIELDS.put(name, column(entry, "Struct", isStatic ? "Address" : "Offset"));
        }
        for (long entry = variable("Types"); word(entry) != 0; entry += stride("Type")) {
            SIZES.put(text(column(entry, "Type", "TypeName")), column(entry, "Type", "Size"));
        }
    }

    private VmStructs() {}

    static boolean has(String field) {
        return FIELDS.containsKey(field);
    }

    static long offset(String field) {
        if (!has(field)) {
            throw new AssertionError("this VM does not export " + field);
        }
        return FIELDS.get(field);
    }

    static long sizeOf(String type) {
        return SIZES.get(type);
    }

    /** Reads a pointer field of the structure at an address, or a static one if that is 0. */
    static long follow(long structure, String field) {
        return word(structure + offset(field));
    }

    /** The offset in java.lang.Class objects of the injected field that points to the Klass. */
    static long klassOffset() {
        return Vm.UNSAFE.getInt(offset("java_lang_Class::_klass_offset"));
    }

    static long klassOf(Class<?> type) {
        return Vm.UNSAFE.getLong(type, klassOffset());
    }

    /** The address of HotSpot's Method structure. From JDK 26 a jmethodID does not lead to it. */
    static long methodOf(Method method) {
        long methods = follow(klassOf(method.getDeclaringClass()), "InstanceKlass::_methods");
        for (int i = 0; i < Vm.UNSAFE.getInt(methods + offset("Array<int>::_length")); i++) {
            long address = word(methods + offset("Array<Method*>::_data") + (long) i * Long.BYTES);
            long number = follow(address, "Method::_constMethod") + offset("ConstMethod::_method_idnum");
            if (Vm.UNSAFE.getChar(number) == Vm.methodNumber(method)) {
                return address;
            }
        }
        throw new AssertionError("the VM does not list " + method);
    }

    private static long column(long entry, String table, String name) {
        return word(entry + variable(table + "Entry" + name + "Offset"));
    }

    private static long stride(String table) {
        return variable(table + "EntryArrayStride");
    }

    private static long variable(String name) {
        return word(Vm.symbolAddress("gHotSpotVM".concat(name)));
    }

    private static long word(long address) {
        return Vm.UNSAFE.getLong(address);
    }

    private static String text(long address) {
        StringBuilder text = new StringBuilder();
        for (long at = address; Vm.UNSAFE.getByte(at) != 0; at++) {
            text.append((char) Vm.UNSAFE.getByte(at));
        }
        return text.toString();
    }
}
