import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** A real program's heap: javac on a folder of sources, about to write its tenth class file. */
public final class Javac extends ForwardingJavaFileManager<JavaFileManager> {
    private int written;

    private Javac(JavaFileManager files) {
        super(files);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(Location location, String name,
            JavaFileObject.Kind kind, FileObject sibling) throws IOException {
        if (++written == 10) {
            Vm.dump(0);
        }
        return super.getJavaFileForOutput(location, name, kind, sibling);
    }

    public static void main(String[] args) {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null);
        compiler.getTask(null, new Javac(files), null, Arrays.asList("-d", ".", "-proc:none"), null,
                files.getJavaFileObjects(new File(args[0]).listFiles())).call();
    }
}
