# docker build --target manager .    or    docker build --target worker .
ARG BUILD_BASE=maven:3.9-eclipse-temurin-17
# Any Debian or Ubuntu with a Java runtime.
ARG BASE=eclipse-temurin:17-jre

FROM $BUILD_BASE AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 mvn -B -q -DskipTests package -pl manager-app,worker-app -am

# A class-data archive takes about 30% off a worker's start. Recording it takes a start, and so a database.
FROM $BASE AS unpacked
RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends postgresql
COPY --from=build /src/manager-app/target/partita-manager-exec.jar /src/worker-app/target/partita-worker-exec.jar /tmp/
COPY deploy/unpack /tmp/
RUN /tmp/unpack

FROM $BASE AS node
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 partita \
    && mkdir /data /jobs
USER 10001
# csvImport reads under the working directory.
WORKDIR /data
ENV SERVER_PORT=8080
EXPOSE 8080

FROM node AS worker
COPY --from=unpacked /opt/worker /opt/worker
ENTRYPOINT ["java", "-XX:+ExitOnOutOfMemoryError", "-XX:SharedArchiveFile=/opt/worker/classes.jsa", \
    "-cp", "/opt/worker/partita-worker-exec.jar:/jobs:/jobs/*", "dev.partita.worker.internal.standalone.WorkerApplication"]

FROM node AS manager
COPY --from=unpacked /opt/manager /opt/manager
ENTRYPOINT ["java", "-XX:+ExitOnOutOfMemoryError", "-XX:SharedArchiveFile=/opt/manager/classes.jsa", \
    "-cp", "/opt/manager/partita-manager-exec.jar:/jobs:/jobs/*", "dev.partita.manager.internal.standalone.ManagerApplication"]
