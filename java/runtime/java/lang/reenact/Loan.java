package java.lang.reenact;

/**
 * Lets a replayed thread run a class initialiser as the thread that ran it in the recording: under
 * its name, its id and its thread-local variables. Loans nest, and a lender may be a borrower
 * itself.
 */
final class Loan {
  private final Runner borrower;
  private final Runner lender;
  private final Identity before;
  private final boolean lentNoLocals;

  private static final class Identity {
    final String name;
    final long id;
    Object locals;

    Identity(Thread thread) {
      name = thread.getName();
      id = Links.threadId(thread);
      locals = Links.threadLocals(thread);
    }

    void giveTo(Thread thread) {
      Links.setThreadName(thread, name);
      Links.setThreadLocals(thread, locals);
      // The JVM knows a virtual thread's monitors by its id.
      if (!Links.isVirtual(thread)) Links.setThreadId(thread, id);
    }
  }

  private Loan(Runner borrower, Runner lender) {
    this.borrower = borrower;
    this.lender = lender;
    before = new Identity(borrower.thread);
    Identity lent =
        lender.firstLoan == null ? new Identity(lender.thread) : lender.firstLoan.before;
    lentNoLocals = lent.locals == null;
    lent.giveTo(borrower.thread);
    if (borrower.firstLoan == null) borrower.firstLoan = this;
  }

  /** Returns null if the borrower already is the lender, or the lender has ended. */
  static synchronized Loan take(Runner borrower, Runner lender) {
    return lender == null || lender == borrower && borrower.firstLoan == null
        ? null
        : new Loan(borrower, lender);
  }

  static synchronized void giveBack(Loan loan) {
    if (loan.lentNoLocals) {
      // The initialiser may have made the lender's first thread-local variable.
      Object made = Links.threadLocals(loan.borrower.thread);
      if (loan.lender.firstLoan != null) loan.lender.firstLoan.before.locals = made;
      else if (made != null) Links.setThreadLocals(loan.lender.thread, made);
    }
    loan.before.giveTo(loan.borrower.thread);
    if (loan.borrower.firstLoan == loan) loan.borrower.firstLoan = null;
  }
}
