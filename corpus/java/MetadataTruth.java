import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.HashMap;

/** Records the VM's structures for a few classes and methods, of ours and of the JDK. */
final class MetadataTruth {
    private MetadataTruth() {}

    static void record() throws ReflectiveOperationException {
        for (Class<?> type : new Class<?>[] {
            Specimens.Wide.class, Specimens.Wide[].class, String.class, long[].class,
        }) {
            recordStructure("klass", VmStructs.klassOf(type), "Klass", type, null);
        }
        recordMethod(Hot.class.getDeclaredMethod("work", int.class), "Hot.java");
        // From the CDS archive if there is one. Its loops make the line numbers go backwards.
        recordMethod(HashMap.class.getDeclaredMethod("resize"), "HashMap.java");
    }

    private static void recordMethod(Method method, String file) {
        Class<?> holder = method.getDeclaringClass();
        long address = VmStructs.methodOf(method);
        long constMethod = VmStructs.follow(address, "Method::_constMethod");
        long pool = VmStructs.follow(constMethod, "ConstMethod::_constants");

        recordStructure("method", address, "Method", holder, method);
        recordStructure("const_method", constMethod, "ConstMethod", holder, method);
        recordStructure("constant_pool", pool, "ConstantPool", holder, null);
        recordStructure("constant_pool_cache", VmStructs.follow(pool, "ConstantPool::_cache"),
                "ConstantPoolCache", holder, null);
        if (holder == Hot.class) {
            recordStructure("method_counters", VmStructs.follow(address, "Method::_method_counters"),
                    "MethodCounters", holder, method);
            recordStructure("method_data", VmStructs.follow(address, "Method::_method_data"),
                    "MethodData", holder, method);
            long entry = VmStructs.follow(address, "Method::_from_compiled_entry");
            Json.record("entry").put("method", method.getName()).address("address", entry).write();
        }

        long bytecodes = constMethod + VmStructs.sizeOf("ConstMethod");
        for (int bci = 0; bci < Vm.bytecodeCount(method); bci++) {
            describe("bytecodes", holder, method).put("bci", bci).put("file", file)
                    .put("line", Vm.lineOf(method, bci)).expectAt("bytecode", bytecodes + bci);
        }
    }

    /** Records the first byte of a structure and the last byte of its fixed part. */
    private static void recordStructure(
            String what, long start, String type, Class<?> holder, Method method) {
        if (start == 0) {
            throw new AssertionError(holder + " has no " + type);
        }
        for (long offset : new long[] {0, VmStructs.sizeOf(type) - 1}) {
            describe(what, holder, method).address("start", start).put("offset", offset)
                    .expectAt(type, start + offset);
        }
    }

    private static Json describe(String what, Class<?> holder, Method method) {
        Json json = Json.kind("metadata").put("what", what).put("class", holder.getTypeName());
        if (method != null) {
            MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
            json.put("method", method.getName()).put("descriptor", type.toMethodDescriptorString());
        }
        return json;
    }
}
