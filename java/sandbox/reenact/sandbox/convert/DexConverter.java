package reenact.sandbox.convert;

import com.googlecode.d2j.dex.BaseDexExceptionHandler;
import com.googlecode.d2j.dex.ExDex2Asm;
import com.googlecode.d2j.node.DexClassNode;
import com.googlecode.d2j.node.DexDebugNode.DexDebugOpNode.LineNumber;
import com.googlecode.d2j.node.DexFileNode;
import com.googlecode.d2j.node.DexMethodNode;
import com.googlecode.d2j.reader.DexFileReader;
import com.googlecode.dex2jar.ir.IrMethod;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Turns DEX files into a jar, with dex2jar: {@code DexConverter OUT.jar DEX...}. A method that
 * cannot be translated throws when it is called, and the rest of its class works. The classes have
 * no stack maps, so they run with the verifier off.
 */
public final class DexConverter extends ExDex2Asm {
  private DexConverter() {
    super(new BaseDexExceptionHandler());
  }

  public static void main(String[] args) throws IOException {
    DexFileNode dex = new DexFileNode();
    for (String file : List.of(args).subList(1, args.length)) {
      new DexFileReader(Files.readAllBytes(Path.of(file)))
          .accept(dex, DexFileReader.IGNORE_READ_EXCEPTION | DexFileReader.DONT_SANITIZE_NAMES);
    }
    try (ZipOutputStream jar =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(Path.of(args[0]))))) {
      jar.setLevel(Deflater.BEST_SPEED);
      new DexConverter().convertAll(dex, jar);
    }
  }

  private void convertAll(DexFileNode dex, ZipOutputStream jar) throws IOException {
    Map<String, Clz> nesting = collectClzInfo(dex);
    Set<String> seen = new HashSet<>();
    for (DexClassNode source : dex.clzs) {
      // As on Android, the first definition of a class wins.
      if (!seen.add(source.className)) {
        continue;
      }
      ClassNode converted = new ClassNode();
      try {
        convertClass(dex, source, name -> converted, nesting);
        converted.sourceFile = source.source;
        byte[] bytes = write(converted);
        jar.putNextEntry(new ZipEntry(converted.name + ".class"));
        jar.write(bytes);
      } catch (RuntimeException e) {
        System.err.println("Cannot convert " + source.className + ": " + e);
      }
    }
  }

  private byte[] write(ClassNode converted) {
    // For later versions, ASM would size the stack by the stack maps, which are not there.
    converted.version = Opcodes.V1_6;
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    converted.accept(writer);
    try {
      return writer.toByteArray();
    } catch (MethodTooLargeException e) {
      for (MethodNode method : converted.methods) {
        if (method.name.equals(e.getMethodName()) && method.desc.equals(e.getDescriptor())) {
          method.instructions.clear();
          method.tryCatchBlocks.clear();
          exceptionHandler.handleMethodTranslateException(null, null, method, e);
        }
      }
      return write(converted);
    }
  }

  @Override
  public void optimize(IrMethod method) {
    super.optimize(method);
    Comparisons.putZeroLast(method);
  }

  @Override
  public void convertCode(DexMethodNode method, MethodVisitor out, ClzCtx context) {
    if (method.codeNode.debugNode != null) {
      // Lines serve stack traces. The ranges of local variables often come out invalid.
      method.codeNode.debugNode.debugNodes.removeIf(entry -> !(entry instanceof LineNumber));
    }
    super.convertCode(method, InlinedConstructors.repair(method.codeNode, out), context);
  }
}
