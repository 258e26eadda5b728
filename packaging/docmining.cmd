@echo off
rem A double-click opens the web application, and so does dropping a folder here, which becomes a collection.
rem With other arguments, this is the docmining command.
setlocal
set "PATH=%~dp0python;%~dp0python\Library\bin;%PATH%"
set PYTHONHOME=
set PYTHONPATH=
set PYTHONNOUSERSITE=1
set PYTHONSAFEPATH=1
if not exist "%~dp0python\python.exe" goto packed
if "%~1"=="" goto serve
rem What is dropped comes as a full path, which the name of a command never is.
if /i "%~1"=="%~f1" goto serve
"%~dp0python\python.exe" -m docmining %*
exit /b %errorlevel%

:serve
title docmining
"%~dp0python\python.exe" -m docmining serve %*
if errorlevel 1 pause
exit /b

:packed
echo Hay giai nen ca tep zip truoc: bam chuot phai vao tep zip, chon Extract All.
echo Unpack the whole zip first: right-click it and choose Extract All.
pause
exit /b 1
