/** An idle JVM whose major version has been overwritten with the one before its own. */
public final class OlderRelease {
    public static void main(String[] args) throws Exception {
        long version = VmStructs.offset("Abstract_VM_Version::_vm_major_version");
        Vm.UNSAFE.putInt(version, Vm.UNSAFE.getInt(version) - 1);
        Vm.dump(0);
    }
}
