package reenact.sandbox.convert;

import com.googlecode.dex2jar.ir.IrMethod;
import com.googlecode.dex2jar.ir.expr.Constant;
import com.googlecode.dex2jar.ir.expr.Exprs;
import com.googlecode.dex2jar.ir.expr.Value;
import com.googlecode.dex2jar.ir.stmt.Stmt;

/**
 * dex2jar writes {@code 0 > x} as the JVM's test of {@code x > 0}. D8 emits the former for Kotlin's
 * loops over a range, so the zero is moved to the right first.
 */
final class Comparisons {
  private Comparisons() {}

  static void putZeroLast(IrMethod method) {
    for (Stmt statement : method.stmts) {
      if (statement.st == Stmt.ST.IF && isZero(statement.getOp().getOp1())) {
        statement.setOp(mirrored(statement.getOp()));
      }
    }
  }

  private static Value mirrored(Value test) {
    Value zero = test.getOp1();
    Value other = test.getOp2();
    return switch (test.vt) {
      case LT -> Exprs.nGt(other, zero, "I");
      case GT -> Exprs.nLt(other, zero, "I");
      case LE -> Exprs.nGe(other, zero, "I");
      case GE -> Exprs.nLe(other, zero, "I");
      default -> test;
    };
  }

  private static boolean isZero(Value value) {
    return value instanceof Constant constant && Integer.valueOf(0).equals(constant.value);
  }
}
