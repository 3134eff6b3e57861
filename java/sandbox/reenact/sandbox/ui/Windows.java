package reenact.sandbox.ui;

import android.app.Activity;
import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Picture;
import android.os.IBinder;
import android.os.SystemClock;
import android.view.DisplayInfo;
import android.view.View;
import android.view.WindowManager.LayoutParams;
import android.view.WindowManagerGlobal;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowViewRootImpl;
import org.robolectric.util.ReflectionHelpers;

/** The window manager's part: stacking, focus and drawing. A window is given by its root view. */
public final class Windows {
  private Windows() {}

  /** The shown windows of an activity, bottom first. */
  public static List<View> of(Activity activity) {
    List<View> windows = new ArrayList<>(all());
    windows.removeIf(
        window ->
            window.getVisibility() != View.VISIBLE
                || activity == null
                || ownerOf(window) != activity.getActivityToken());
    // A dialog that was shown in onCreate is older than the activity's window, but lies above it.
    windows.sort(
        Comparator.comparing(
            window -> paramsOf(window).type != LayoutParams.TYPE_BASE_APPLICATION));
    return windows;
  }

  /** The window that takes the user's input, or null. */
  public static View focused(Activity activity) {
    return of(activity).stream()
        .filter(window -> (paramsOf(window).flags & LayoutParams.FLAG_NOT_FOCUSABLE) == 0)
        .reduce(null, (lower, upper) -> upper);
  }

  public static void giveFocus(Activity activity) {
    View focused = focused(activity);
    for (View window : all()) {
      if (window.hasWindowFocus() != (window == focused)) {
        window.getViewRootImpl().windowFocusChanged(window == focused);
      }
    }
  }

  /** Fits the windows of an activity to the display and its configuration. */
  public static void resize(IBinder activity) {
    for (View window : all()) {
      if (ownerOf(window) == activity) {
        Shadow.<ShadowViewRootImpl>extract(window.getViewRootImpl()).callDispatchResized();
      }
    }
  }

  /** Draws, though nobody looks: scrolling, and Compose's layout, advance only while drawing. */
  public static void drawChanged() {
    for (View window : all()) {
      if (window.isDirty() && window.isShown() && window.isLaidOut()) {
        // View animations go by this time, which only a window with a surface keeps up.
        Object attachInfo = ReflectionHelpers.getField(window, "mAttachInfo");
        ReflectionHelpers.setField(attachInfo, "mDrawingTime", SystemClock.uptimeMillis());
        Picture picture = new Picture();
        window.getViewTreeObserver().dispatchOnDraw();
        window.draw(picture.beginRecording(window.getWidth(), window.getHeight()));
        picture.endRecording();
      }
    }
  }

  public static byte[] screenshot(Activity activity) {
    DisplayInfo display = new DisplayInfo();
    activity.getDisplay().getDisplayInfo(display);
    Bitmap bitmap =
        Bitmap.createBitmap(display.logicalWidth, display.logicalHeight, Bitmap.Config.ARGB_8888);
    Canvas canvas = new Canvas(bitmap);
    canvas.drawColor(Color.BLACK);
    for (View window : of(activity)) {
      LayoutParams params = paramsOf(window);
      if ((params.flags & LayoutParams.FLAG_DIM_BEHIND) != 0) {
        canvas.drawColor(Color.argb(params.dimAmount, 0, 0, 0));
      }
      int[] position = window.getLocationOnScreen();
      int saved = canvas.save();
      canvas.translate(position[0], position[1]);
      canvas.clipRect(0, 0, window.getWidth(), window.getHeight());
      window.draw(canvas);
      canvas.restoreToCount(saved);
    }
    ByteArrayOutputStream png = new ByteArrayOutputStream();
    bitmap.compress(Bitmap.CompressFormat.PNG, 100, png);
    bitmap.recycle();
    return png.toByteArray();
  }

  /** As {@code Screen.window} names it. */
  static String kindOf(View window) {
    int type = paramsOf(window).type;
    if (type == LayoutParams.TYPE_BASE_APPLICATION) {
      return "activity";
    }
    return isSubWindow(window) ? "menu" : "dialog";
  }

  private static List<View> all() {
    List<View> windows = new ArrayList<>(WindowManagerGlobal.getInstance().getWindowViews());
    windows.removeIf(window -> !window.isAttachedToWindow());
    return windows;
  }

  /** The token of the activity that a window belongs to. A sub-window names its parent instead. */
  private static IBinder ownerOf(View window) {
    IBinder token = paramsOf(window).token;
    View parent = WindowManagerGlobal.getInstance().getWindowView(token);
    return parent == null || parent == window ? token : ownerOf(parent);
  }

  private static boolean isSubWindow(View window) {
    int type = paramsOf(window).type;
    return type >= LayoutParams.FIRST_SUB_WINDOW && type <= LayoutParams.LAST_SUB_WINDOW;
  }

  private static LayoutParams paramsOf(View window) {
    return (LayoutParams) window.getLayoutParams();
  }
}
