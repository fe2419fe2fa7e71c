import java.io.File;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs Tomcat, and deploys, uses and removes a web application many times. The arguments are
 * Tomcat's home, the application's folder and the number of times. A fourth is a number of clients
 * that then each leave a session behind. Tomcat is called by reflection, so that the corpus compiles
 * without it. With -Dleak=true no application's loader is ever freed.
 */
public final class Redeploy {
    private static final String[] PAGES = {"servlets/servlet/HelloWorldExample", "servlets/servlet/SessionExample",
        "servlets/servlet/RequestInfoExample", "jsp/jsp2/el/basic-arithmetic.jsp", "jsp/dates/date.jsp"};
    private static final int REQUESTS_PER_PAGE = 20;

    /** The application is not removed the last time. */
    private static Object application;

    private Redeploy() {}

    public static void main(String[] args) throws Exception {
        Object tomcat = start(args[0]);
        Object connector = call(tomcat, "getConnector");
        for (int round = 0; round <= Integer.parseInt(args[2]); round++) {
            if (application != null) {
                call(call(tomcat, "getHost"), "removeChild", application);
            }
            application = call(tomcat, "addWebapp", "/examples", args[1]);
            for (int i = 0; i < PAGES.length * REQUESTS_PER_PAGE; i++) {
                fetch("http://127.0.0.1:" + call(connector, "getLocalPort") + "/examples/" + PAGES[i % PAGES.length]);
            }
            if (Boolean.getBoolean("leak")) {
                startForgottenThread((ClassLoader) call(call(application, "getLoader"), "getClassLoader"));
            }
            // A server that runs for weeks has had many more cycles than these few seconds would cause.
            if (round % 4 == 0) {
                System.gc();
            }
        }
        if (args.length > 3) {
            leaveSessions("http://127.0.0.1:" + call(connector, "getLocalPort"), Integer.parseInt(args[3]));
        }
        // A census leaves a local JNI handle to every class, which would keep them all alive.
        if (Boolean.getBoolean("leak")) {
            Vm.dump(0);
        }
        Vm.dumpWithSamples(new Object[] {tomcat, connector, application, application.getClass()}, Vm.CENSUS);
    }

    /** A client that sends no cookie gets a new session each time. This page keeps its parameters there. */
    private static void leaveSessions(String server, int clients) throws Exception {
        String note = new String(new char[7000]).replace('\0', 'x');
        for (int i = 0; i < clients; i++) {
            fetch(server + "/examples/servlets/servlet/SessionExample?dataname=note&datavalue=" + note);
        }
        Vm.write("{\"record\":\"sessions\",\"count\":" + call(call(application, "getManager"), "getActiveSessions") + "}");
        System.gc();
    }

    /** Starts a Tomcat that listens on a free port of the loopback interface. */
    private static Object start(String home) throws Exception {
        // Tomcat's threads would keep the JVM running after a failure.
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        List<URL> jars = new ArrayList<>();
        for (String folder : new String[] {"lib", "bin"}) {
            for (File jar : new File(home, folder).listFiles((parent, name) -> name.endsWith(".jar"))) {
                jars.add(jar.toURI().toURL());
            }
        }
        // Debian keeps the compiler of JSP pages apart.
        jars.add(new File(home, "../java/eclipse-jdt-core.jar").getCanonicalFile().toURI().toURL());
        ClassLoader server = new URLClassLoader(jars.toArray(new URL[0]));
        Thread.currentThread().setContextClassLoader(server);
        Object tomcat = server.loadClass("org.apache.catalina.startup.Tomcat").getConstructor().newInstance();
        call(tomcat, "setBaseDir", new File("tomcat").getAbsolutePath());
        call(tomcat, "setPort", 0);
        call(tomcat, "enableNaming");
        call(call(tomcat, "getConnector"), "setProperty", "address", "127.0.0.1");
        call(call(tomcat, "getHost"), "setParentClassLoader", server);
        call(tomcat, "start");
        return tomcat;
    }

    /** As an application that starts a timer and never stops it. */
    private static void startForgottenThread(ClassLoader applicationLoader) {
        Thread thread = new Thread(Vm::park, "forgotten");
        thread.setContextClassLoader(applicationLoader);
        thread.start();
    }

    private static void fetch(String page) throws Exception {
        try (InputStream body = new URL(page).openStream()) {
            while (body.read() >= 0) {
                continue;
            }
        }
    }

    /** Calls the first public method of this name that takes these arguments. */
    private static Object call(Object target, String name, Object... arguments) throws Exception {
        for (Method method : target.getClass().getMethods()) {
            if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
                try {
                    return method.invoke(target, arguments);
                } catch (IllegalArgumentException otherOverload) {
                    continue;
                }
            }
        }
        throw new NoSuchMethodException(name);
    }
}
