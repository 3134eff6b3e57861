package reenact.sandbox.system;

import android.app.Activity;
import android.app.ActivityClient;
import android.app.IActivityClientController;
import android.app.IActivityTaskManager;
import android.os.SystemClock;
import java.nio.file.Path;
import java.util.List;
import org.robolectric.shadows.ShadowLooper;
import org.robolectric.shadows.ShadowPausedLooper;
import org.robolectric.util.ReflectionHelpers;
import reenact.sandbox.app.AppCode;
import reenact.sandbox.app.Failures;
import reenact.sandbox.app.Hooks;
import reenact.sandbox.platform.AndroidKeyStore;
import reenact.sandbox.platform.BackgroundThreads;
import reenact.sandbox.platform.Clock;
import reenact.sandbox.system.ActivityRecord.State;
import reenact.sandbox.ui.Windows;

/** A phone with one app on it: what its user and its system can do to that app. */
public final class Phone {
  /** How far the clock moves after each thing that happens. */
  private static final int SETTLE_MILLIS = 1000;

  private static final int FRAME_MILLIS = 16;
  private static final int LONGEST_STRIDE_MILLIS = 160;

  private static volatile Phone current;

  private final InstalledApp app;
  private final AppCode code;
  private final BackgroundThreads background = new BackgroundThreads();

  private String entrance;
  private Task task;
  private Display display;
  private ActivityRequests requests;
  private Lifecycle lifecycle;
  private volatile IActivityTaskManager taskManager;
  private volatile AppProcess process;

  private Phone(List<Path> apks, AppCode code) {
    this.app = new InstalledApp(apks);
    this.code = code;
  }

  /** The base APK comes first, then its splits. */
  public static Phone install(List<Path> apks, AppCode code) {
    current = new Phone(apks, code);
    return current;
  }

  /** For shadows, which the framework creates. */
  public static Phone current() {
    return current;
  }

  public AppProcess process() {
    return process;
  }

  public IActivityTaskManager taskManager() {
    return taskManager;
  }

  /** The activity that the user sees, or null. */
  public Activity topActivity() {
    ActivityRecord top = task.top();
    return top == null || !task.inFront ? null : process.thread().getActivity(top.token);
  }

  /**
   * Starts the app as if it had just been installed: at an activity, or if that is null, from the
   * launcher.
   */
  public void launch(String activity) throws Exception {
    entrance = activity;
    killProcess();
    Hooks.METHODS_RUN.clear();
    app.reinstall();
    AndroidKeyStore.wipe();
    Clock.restart();
    task = new Task();
    display = new Display();
    requests = new ActivityRequests(app, task);
    taskManager = ReflectionHelpers.createDelegatingProxy(IActivityTaskManager.class, requests);
    startProcess();
    tapIcon();
  }

  public void tapIcon() {
    task.inFront = true;
    if (task.top() == null) {
      requests.start(entrance == null ? app.launcherIntent() : app.intentFor(entrance), null, null);
    }
    settle();
  }

  public void pauseAndResume() {
    task.covered = true;
    settle();
    task.covered = false;
    settle();
  }

  public void leaveAndReturn() {
    goHome();
    tapIcon();
  }

  public void rotateAndBack() {
    display.turned = true;
    settle();
    display.turned = false;
    settle();
  }

  public void darkModeAndBack() {
    display.night = true;
    settle();
    display.night = false;
    settle();
  }

  /** Kills the app in the background. Only its files and what it has saved to the system remain. */
  public void killAndReturn() throws Exception {
    goHome();
    if (Failures.any()) {
      return;
    }
    long uptime = SystemClock.uptimeMillis();
    killProcess();
    Clock.resumeAt(uptime);
    task.records.forEach(record -> record.state = State.NOT_RUNNING);
    startProcess();
    tapIcon();
  }

  /** Lets the app finish reacting to what has just happened. */
  public void settle() {
    runFor(SETTLE_MILLIS);
  }

  /** Runs the app while the clock advances: frame by frame at first, then in longer strides. */
  public void runFor(long millis) {
    long start = SystemClock.uptimeMillis();
    runDueWork();
    for (long elapsed = 0; elapsed < millis && !Failures.any(); ) {
      long stride = Math.max(FRAME_MILLIS, Math.min(elapsed / 2, LONGEST_STRIDE_MILLIS));
      boolean wakesThreads = Clock.hasSleepers();
      Clock.advance(Math.min(stride, millis - elapsed));
      elapsed = SystemClock.uptimeMillis() - start;
      if (elapsed >= millis || wakesThreads || !ShadowLooper.shadowMainLooper().isIdle()) {
        runDueWork();
        Windows.drawChanged();
      }
    }
  }

  private void runDueWork() {
    do {
      ShadowLooper.shadowMainLooper().idle();
      background.awaitRest();
      ShadowLooper.shadowMainLooper().idle();
    } while (!Failures.any() && lifecycle.step());
    Windows.giveFocus(task.covered ? null : topActivity());
  }

  private void goHome() {
    task.inFront = false;
    settle();
  }

  private void startProcess() throws Exception {
    process = new AppProcess(app, code);
    lifecycle = new Lifecycle(task, display, process);
    ActivityClient.setActivityClientController(
        ReflectionHelpers.createDelegatingProxy(IActivityClientController.class, requests));
    process.start(display);
  }

  private void killProcess() {
    if (process != null) {
      process.kill();
      background.awaitRest();
      background.dismiss();
      // What the dying threads posted or threw belongs to no process.
      ShadowPausedLooper.resetLoopers();
      Failures.take();
    }
  }
}
