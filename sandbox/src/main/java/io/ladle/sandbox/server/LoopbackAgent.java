package io.ladle.sandbox.server;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Makes every socket of a JVM that asks for all interfaces bind to the loopback interface instead. The sandbox has no
 * authentication, and Hadoop has no setting for where the MapReduce master and the shuffle handler listen. A JVM in
 * which this cannot be done does not start.
 */
public final class LoopbackAgent implements ClassFileTransformer {
    private static final String INET_ADDRESS = "java/net/InetAddress";
    private static final String BIND = "(Ljava/net/ProtocolFamily;Ljava/io/FileDescriptor;Ljava/net/InetAddress;I)V";
    private static final int ADDRESS_PARAMETER = 2;

    private final AtomicBoolean patched = new AtomicBoolean();

    private LoopbackAgent() {}

    public static void premain(@Nullable String arguments, Instrumentation instrumentation)
            throws ClassNotFoundException, UnmodifiableClassException {
        // Sockets and channels alike bind through this class.
        Class<?> net = Class.forName("sun.nio.ch.Net");
        LoopbackAgent agent = new LoopbackAgent();
        instrumentation.addTransformer(agent, true);
        instrumentation.retransformClasses(net);
        instrumentation.removeTransformer(agent);
        if (!agent.patched.get()) {
            throw new IllegalStateException("The sandbox cannot keep this JDK's sockets on the loopback interface.");
        }
    }

    @Override
    public byte @Nullable [] transform(
            ClassLoader loader, String name, @Nullable Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        if (redefined == null) {
            return null;
        }
        ClassReader reader = new ClassReader(bytes);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        reader.accept(
                new ClassVisitor(Opcodes.ASM9, writer) {
                    @Override
                    public MethodVisitor visitMethod(
                            int access, String method, String descriptor, String signature, String[] exceptions) {
                        MethodVisitor code = super.visitMethod(access, method, descriptor, signature, exceptions);
                        return method.equals("bind") && descriptor.equals(BIND) ? new NarrowAddress(code) : code;
                    }
                },
                0);
        return writer.toByteArray();
    }

    /** Prepends: {@code if (address.isAnyLocalAddress()) address = InetAddress.getLoopbackAddress();} */
    private final class NarrowAddress extends MethodVisitor {
        NarrowAddress(MethodVisitor code) {
            super(Opcodes.ASM9, code);
        }

        @Override
        public void visitCode() {
            super.visitCode();
            Label body = new Label();
            visitVarInsn(Opcodes.ALOAD, ADDRESS_PARAMETER);
            visitMethodInsn(Opcodes.INVOKEVIRTUAL, INET_ADDRESS, "isAnyLocalAddress", "()Z", false);
            visitJumpInsn(Opcodes.IFEQ, body);
            visitMethodInsn(
                    Opcodes.INVOKESTATIC, INET_ADDRESS, "getLoopbackAddress", "()L" + INET_ADDRESS + ";", false);
            visitVarInsn(Opcodes.ASTORE, ADDRESS_PARAMETER);
            visitLabel(body);
            visitFrame(Opcodes.F_SAME, 0, null, 0, null);
            patched.set(true);
        }
    }
}
