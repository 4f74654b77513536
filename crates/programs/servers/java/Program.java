package boyi;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/**
 * The program's classes. Each run must find their static fields as a fresh JVM would.
 *
 * <p>A new class loader always achieves that, but loses the JIT's work. So if only the main
 * class has static state, its fields are cleared and its initialiser is run again instead. That is
 * sound only for the main class: the others are initialised at moments that depend on the input.
 */
final class Program {
    private static final ClassLoader SYSTEM = ClassLoader.getSystemClassLoader();

    private final String mainName;
    private final Map<String, ClassFile> ownClasses = new HashMap<>();
    private final Map<String, Class<?>> libraryClasses = new HashMap<>();
    private final Map<Field, Object> zeros = new IdentityHashMap<>();
    private Method main, initialiser;
    /** Null unless {@code main} needs an instance. */
    private Constructor<?> constructor;
    private volatile boolean needsNewLoader = true, isUnsupported;

    Program(String mainName) {
        this.mainName = mainName;
    }

    void start() throws ReflectiveOperationException {
        if (needsNewLoader) {
            load();
        } else {
            for (Map.Entry<Field, Object> zero : zeros.entrySet()) {
                zero.getKey().set(null, zero.getValue());
            }
        }
        if (initialiser != null) {
            initialiser.invoke(null);
        }
        Object instance = constructor == null ? null : constructor.newInstance();
        main.invoke(instance, main.getParameterCount() == 0 ? null : new Object[] {new String[0]});
    }

    /** Makes the next run load the program's classes anew, so it shares no state with this one. */
    void forget() {
        needsNewLoader = true;
    }

    boolean isUnsupported() {
        return isUnsupported;
    }

    private void load() throws ReflectiveOperationException {
        needsNewLoader = false;
        Loader loader = new Loader();
        Thread.currentThread().setContextClassLoader(loader);
        Class<?> type = loader.loadClass(mainName);
        ClassFile file = ownClasses.get(mainName);
        main = findMain(type);
        main.setAccessible(true);
        if (!Modifier.isStatic(main.getModifiers())) {
            constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
        }
        if (file.hasRenamedInitialiser) {
            initialiser = type.getDeclaredMethod(ClassFile.INITIALISER);
            initialiser.setAccessible(true);
        }
        zeros.clear();
        for (Field field : type.getDeclaredFields()) {
            if (Modifier.isStatic(field.getModifiers()) && !Modifier.isFinal(field.getModifiers())) {
                field.setAccessible(true);
                zeros.put(field, Array.get(Array.newInstance(field.getType(), 1), 0));
            }
        }
    }

    /** Finds {@code main(String[])}, or else the {@code main()} that Java 25 also accepts. */
    private static Method findMain(Class<?> type) throws NoSuchMethodException {
        try {
            Method usual = type.getDeclaredMethod("main", String[].class);
            return Modifier.isPrivate(usual.getModifiers()) ? type.getDeclaredMethod("main") : usual;
        } catch (NoSuchMethodException absent) {
            return type.getDeclaredMethod("main");
        }
    }

    private synchronized Class<?> find(String name, Loader loader) throws ClassNotFoundException {
        if (!ownClasses.containsKey(name) && !libraryClasses.containsKey(name)) {
            String path = name.replace('.', '/') + ".class";
            if (isLibrary(name, path)) {
                libraryClasses.put(name, SYSTEM.loadClass(name));
            } else {
                ownClasses.put(name, new ClassFile(read(path), name.equals(mainName)));
            }
        }
        ClassFile file = ownClasses.get(name);
        if (file == null) {
            return libraryClasses.get(name);
        }
        if (file.keepsState) {
            needsNewLoader = true;
        }
        isUnsupported |= file.reachesTheProcess;
        return loader.define(name, file.bytes);
    }

    private static boolean isLibrary(String name, String path) {
        return name.startsWith("java.")
                || name.startsWith("kotlin.")
                || name.startsWith("boyi.")
                || SYSTEM.getParent().getResource(path) != null;
    }

    private static byte[] read(String path) throws ClassNotFoundException {
        try (InputStream file = SYSTEM.getResourceAsStream(path)) {
            if (file == null) {
                throw new ClassNotFoundException(path);
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            byte[] chunk = new byte[8192];
            for (int count; (count = file.read(chunk)) >= 0; ) {
                bytes.write(chunk, 0, count);
            }
            return bytes.toByteArray();
        } catch (IOException failure) {
            throw new ClassNotFoundException(path, failure);
        }
    }

    private final class Loader extends ClassLoader {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : find(name, this);
        }

        Class<?> define(String name, byte[] bytes) {
            return defineClass(name, bytes, 0, bytes.length);
        }
    }
}
