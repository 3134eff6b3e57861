package reenact.sandbox.system;

import android.content.ComponentName;
import android.content.Intent;
import android.content.IntentFilter;
import android.content.pm.ApplicationInfo;
import android.content.pm.PackageInfo;
import android.content.pm.PackageManager;
import android.content.pm.PackageParser;
import android.content.pm.Signature;
import android.content.pm.SigningDetails;
import android.content.pm.SigningInfo;
import android.os.Build;
import android.os.Environment;
import android.os.Process;
import com.google.common.base.Throwables;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowEnvironment;
import org.robolectric.shadows.ShadowPackageManager;
import org.robolectric.shadows.ShadowPackageParser;
import org.robolectric.util.TempDirectory;
import reenact.sandbox.app.SandboxFailure;

/** The app as the package manager knows it: its manifest and its folders. */
@SuppressWarnings(
    "deprecation") // Robolectric's package manager takes only the old parser's output.
final class InstalledApp {
  private final Path apk;
  private final String[] splits;
  private final Path storage = Path.of(System.getProperty("java.io.tmpdir"), "storage");
  private PackageParser.Package manifest;
  private int installs;
  private Path data;

  InstalledApp(List<Path> apks) {
    this.apk = apks.get(0);
    this.splits = apks.stream().skip(1).map(Path::toString).toArray(String[]::new);
  }

  /** Reads the manifest, the first time. The parser works only within a process. */
  ApplicationInfo load() {
    try {
      manifest = manifest != null ? manifest : ShadowPackageParser.callParsePackage(apk);
    } catch (RuntimeException e) {
      String cause = Throwables.getRootCause(e).getMessage();
      throw new SandboxFailure("Android 14 refuses to install the app: " + cause);
    }
    info().uid = Process.myUid();
    info().sourceDir = apk.toString();
    info().publicSourceDir = apk.toString();
    if (splits.length > 0) {
      info().splitNames = splits;
      info().splitSourceDirs = splits;
      info().splitPublicSourceDirs = splits;
    }
    info().nativeLibraryDir = storage.resolve("lib").toString();
    setFolders(info());
    return info();
  }

  ApplicationInfo info() {
    return manifest.applicationInfo;
  }

  /** Wipes the app's data and the shared storage. */
  void reinstall() throws IOException {
    if (Files.exists(storage)) {
      MoreFiles.deleteRecursively(storage, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    // A new path, since a database of an earlier install deletes its journal when it is collected.
    data = storage.resolve("data-" + ++installs);
    Files.createDirectories(data.resolve("user"));
    Files.createDirectories(data.resolve("device"));
    Files.createDirectories(storage.resolve("sdcard"));
    // A file manager may have deleted the last one.
    RuntimeEnvironment.setTempDirectory(new TempDirectory());
  }

  /** Tells the package manager of a new process about the app, and returns its entry. */
  PackageInfo register(PackageManager packageManager) {
    ShadowPackageManager packages = Shadow.extract(packageManager);
    packages.addPackageInternal(manifest);
    PackageInfo entry = packages.getInternalMutablePackageInfo(info().packageName);
    // Robolectric has just put in folders of its own.
    setFolders(info());
    setFolders(entry.applicationInfo);
    entry.signatures = new Signature[] {new Signature(new byte[] {1})};
    entry.signingInfo = new SigningInfo(new SigningDetails(entry.signatures, 2, null, null));
    if (entry.requestedPermissions != null) {
      Arrays.fill(entry.requestedPermissionsFlags, PackageInfo.REQUESTED_PERMISSION_GRANTED);
    }
    return entry;
  }

  private void setFolders(ApplicationInfo info) {
    info.dataDir = data.resolve("user").toString();
    info.credentialProtectedDataDir = info.dataDir;
    info.deviceProtectedDataDir = data.resolve("device").toString();
  }

  void mountSharedStorage() {
    ShadowEnvironment.setExternalStorageDirectory(storage.resolve("sdcard"));
    ShadowEnvironment.setExternalStoragePublicDirectory(storage.resolve("sdcard"));
    ShadowEnvironment.setExternalStorageState(Environment.MEDIA_MOUNTED);
  }

  /** What a tap on the app's icon sends. */
  Intent launcherIntent() {
    for (String category : List.of(Intent.CATEGORY_LAUNCHER, Intent.CATEGORY_LEANBACK_LAUNCHER)) {
      Intent intent = new Intent(Intent.ACTION_MAIN).addCategory(category);
      ComponentName activity = match(manifest.activities, intent, null);
      if (activity != null) {
        return intent.setComponent(activity).addFlags(Intent.FLAG_ACTIVITY_NEW_TASK);
      }
    }
    throw new SandboxFailure("The app has no launcher activity.");
  }

  /** What another app sends to start an exported activity. */
  Intent intentFor(String activity) {
    return new Intent(Intent.ACTION_MAIN)
        .setClassName(manifest.packageName, activity)
        .addFlags(Intent.FLAG_ACTIVITY_NEW_TASK);
  }

  /** The app's activity that an intent is for, or null. */
  ComponentName activityFor(Intent intent, String type) {
    Intent wanted = new Intent(intent).addCategory(Intent.CATEGORY_DEFAULT);
    return match(manifest.activities, wanted, type);
  }

  /** The app's service that an intent is for, or null. */
  ComponentName serviceFor(Intent intent) {
    return match(manifest.services, intent, intent.getType());
  }

  /** The app's receiver that a broadcast is for, or null. */
  ComponentName receiverFor(Intent intent) {
    boolean explicit = intent.getComponent() != null || intent.getPackage() != null;
    return explicit || info().targetSdkVersion < Build.VERSION_CODES.O
        ? match(manifest.receivers, intent, intent.getType())
        : null;
  }

  private ComponentName match(
      List<? extends PackageParser.Component<?>> components, Intent intent, String type) {
    boolean mayBeOwn =
        intent.getPackage() == null || intent.getPackage().equals(info().packageName);
    for (PackageParser.Component<?> component : components) {
      boolean matches =
          intent.getComponent() != null
              ? intent.getComponent().equals(component.getComponentName())
              : mayBeOwn && isEnabled(component) && hasFilterFor(component, intent, type);
      if (matches) {
        return component.getComponentName();
      }
    }
    return null;
  }

  private static boolean isEnabled(PackageParser.Component<?> component) {
    return !(component instanceof PackageParser.Activity activity) || activity.info.enabled;
  }

  private static boolean hasFilterFor(
      PackageParser.Component<?> component, Intent intent, String type) {
    for (IntentFilter filter : component.intents) {
      int quality =
          filter.match(
              intent.getAction(),
              type,
              intent.getScheme(),
              intent.getData(),
              intent.getCategories(),
              "sandbox");
      if (quality >= 0) {
        return true;
      }
    }
    return false;
  }
}
