package reenact.sandbox.ui;

import android.app.Activity;
import android.graphics.PointF;
import android.os.SystemClock;
import android.view.KeyEvent;
import android.view.View;
import android.view.Window;
import android.window.OnBackInvokedCallback;
import android.window.WindowOnBackInvokedDispatcher;
import com.android.internal.policy.DecorView;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;
import org.robolectric.util.ReflectionHelpers;
import reenact.sandbox.shadows.SandboxCamera;

/** The focused window at one moment: the TypeScript {@code Screen}, and the events on it. */
public final class Screen {
  private final View window;
  private final List<Widget> widgets = new ArrayList<>();
  private final JSONArray descriptions = new JSONArray();
  private final JSONObject json = new JSONObject();
  private boolean usable;

  /** {@code activity} is null when the app is not in front. */
  public Screen(Activity activity) throws JSONException {
    window = Windows.focused(activity);
    json.put("activity", activity == null ? null : activity.getClass().getName());
    json.put("window", window == null ? "activity" : Windows.kindOf(window));
    json.put("widgets", descriptions);
    if (!SandboxCamera.settings().isEmpty()) {
      json.put("camera", new JSONObject(SandboxCamera.settings()));
    }
    if (window != null) {
      add(new ViewWidget(window), null);
    }
  }

  public JSONObject json() {
    return json;
  }

  /** Whether any widget takes a gesture. */
  public boolean isUsable() {
    return usable;
  }

  /**
   * Sends a TypeScript {@code DeviceEvent}. {@code passTime} runs the app for some milliseconds.
   */
  public void perform(JSONObject event, LongConsumer passTime) throws JSONException {
    if (window == null) {
      return;
    }
    Finger finger = new Finger(passTime);
    Widget widget = event.has("widget") ? widgets.get(event.getInt("widget")) : null;
    switch (event.getString("kind")) {
      case "tap" -> widget.tap(finger);
      case "long-press" -> widget.longPress(finger);
      case "scroll" -> widget.scroll();
      case "type" -> widget.type(event.getString("text"));
      case "select" -> widget.select(event.getInt("option"));
      case "slide" -> widget.slide(finger, (float) event.getDouble("fraction"));
      case "open-menu" -> openMenu();
      case "open-drawer" -> openDrawer(finger);
      case "back" -> goBack();
      default -> throw new IllegalArgumentException("Unknown event " + event);
    }
  }

  private void add(Widget widget, Integer parent) throws JSONException {
    int index = widgets.size();
    JSONObject description = widget.describe().put("parent", parent);
    widgets.add(widget);
    descriptions.put(description);
    usable |= description.has("gestures");
    for (Widget child : widget.children()) {
      add(child, index);
    }
  }

  private void openMenu() {
    if (window instanceof DecorView) {
      // Android 14 shows the menu panel of an app without an action bar only once, unless rebuilt.
      Object[] panels =
          ReflectionHelpers.getField(ReflectionHelpers.getField(window, "mWindow"), "mPanels");
      if (panels != null && panels[Window.FEATURE_OPTIONS_PANEL] != null) {
        ReflectionHelpers.setField(panels[Window.FEATURE_OPTIONS_PANEL], "refreshDecorView", true);
      }
    }
    press(KeyEvent.KEYCODE_MENU);
  }

  private void openDrawer(Finger finger) {
    for (Widget widget : widgets) {
      if (widget instanceof ViewWidget each && Libraries.isDrawerLayout(each.view())) {
        View layout = each.view();
        finger.drag(layout, new PointF(1, layout.getHeight() / 2f), layout.getWidth() * 0.9f);
        return;
      }
    }
  }

  /** An app that has opted in to predictive back gets a callback instead of the key. */
  private void goBack() {
    WindowOnBackInvokedDispatcher dispatcher =
        window.getViewRootImpl().getOnBackInvokedDispatcher();
    OnBackInvokedCallback callback =
        dispatcher.isOnBackInvokedCallbackEnabled() ? dispatcher.getTopCallback() : null;
    if (callback != null) {
      callback.onBackInvoked();
    } else {
      press(KeyEvent.KEYCODE_BACK);
    }
  }

  private void press(int key) {
    long now = SystemClock.uptimeMillis();
    for (int action : List.of(KeyEvent.ACTION_DOWN, KeyEvent.ACTION_UP)) {
      KeyEvent event = new KeyEvent(now, now, action, key, 0);
      if (!window.dispatchKeyEventPreIme(event)) {
        window.dispatchKeyEvent(event);
      }
    }
  }
}
